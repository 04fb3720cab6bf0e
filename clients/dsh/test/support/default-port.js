// Loaded into DSH before all else. It sends connections for the decider's default port to the port in
// TEST_DEFAULT_PORT, so that no test reaches a decider that the developer is running.
import { Socket } from "node:net";

const DEFAULT_PORT = 7429;
const connect = Socket.prototype.connect;

Socket.prototype.connect = function (...args) {
  const [options] = args.flat();
  if (Number(options?.port) === DEFAULT_PORT) options.port = Number(process.env.TEST_DEFAULT_PORT);
  return connect.apply(this, args);
};
