// This file is CommonJS in both builds, since `import.meta` would not compile in the CommonJS one.

/** The folder that holds package.json. Undefined in a bundle, which has left that folder behind. */
export = typeof __dirname === "string" ? __dirname.replace(/[\\/]dist([\\/]cjs)?$/, "") : undefined;
