// A user's program. Its arguments are the URLs of a provider with a rate limit, and of one with an empty account.
import { Decider, decisionOf } from "retry-decider";

const { fetch } = new Decider({ policy: "builtin" });
const post = (url) => fetch(`${url}/chat/completions`, { method: "POST", body: '{"model": "m"}' });
const [limited, empty] = await Promise.all(process.argv.slice(2).map(post));
console.log((await limited.json()).choices[0].message.content);
console.log(decisionOf(empty).failureClass);
