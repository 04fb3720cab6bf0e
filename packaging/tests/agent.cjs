// agent.mjs, as CommonJS.
const { Decider, decisionOf } = require("retry-decider");

const { fetch } = new Decider({ policy: "builtin" });
const post = (url) => fetch(`${url}/chat/completions`, { method: "POST", body: '{"model": "m"}' });
Promise.all(process.argv.slice(2).map(post)).then(async ([limited, empty]) => {
  console.log((await limited.json()).choices[0].message.content);
  console.log(decisionOf(empty).failureClass);
});
