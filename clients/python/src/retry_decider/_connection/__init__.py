"""The ways to a decider: a server over gRPC, or a private child process."""
