// A plugin that changes what dshkeep's plugin answers on its channel, however that plugin is written.
// Its config gives, for a method, either an `error` to answer with, or fields to lay over the `result`.

import { Server } from "node:net";

export function apply(_ctx, answers) {
  const emit = Server.prototype.emit;
  Server.prototype.emit = function (event, socket, ...rest) {
    if (event === "connection" && typeof this.address() === "string") intercept(socket, answers);
    return emit.call(this, event, socket, ...rest);
  };
}

/** Callers wait for each answer, so a reply belongs to the newest request. */
function intercept(socket, answers) {
  let answer;
  socket.on("data", (request) => {
    answer = answers[/"method": ?"(\w+)"/.exec(request)?.[1]];
  });
  const write = socket.write.bind(socket);
  socket.write = (line) => {
    if (!answer) return write(line);
    const reply = answer.error ? answer : { result: { ...JSON.parse(line).result, ...answer.result } };
    return write(`${JSON.stringify(reply)}\n`);
  };
}
