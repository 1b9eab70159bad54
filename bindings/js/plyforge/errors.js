// Why a call was refused.

export class PlyforgeError extends Error {
  name = 'PlyforgeError';

  /** @param {{kind: import('./index.js').ErrorKind, message: string}} failure */
  constructor({ kind, message }) {
    super(message);
    this.kind = kind;
  }
}

/** @param {string} message */
export const misuse = (message) => new PlyforgeError({ kind: 'Usage', message });
