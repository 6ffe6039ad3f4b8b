// Others' servers name no host, which means every interface. Keep them on loopback, and say where.
// Passing a host to listen() would make it asynchronous, and the suite reads the port at once.
const { Server } = require("node:net");
const bind = Server.prototype._listen2;
if (!bind) throw new Error("This version of Node cannot be kept on loopback in this way.");
Server.prototype._listen2 = function (address, port, family, ...rest) {
  this.once("listening", () => console.error(`loopback port ${this.address().port}`));
  return bind.call(this, address ?? "127.0.0.1", port, address ? family : 4, ...rest);
};
