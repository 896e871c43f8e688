// Looks are drawn by lot, the same lot every time.

/** From 0 up to 1. @param {number} x @param {number} y */
export function luck(x, y, salt = 0) {
  let bits = Math.imul(x, 374761393) + Math.imul(y, 668265263) + Math.imul(salt + 1, 1442695041);
  bits = Math.imul(bits ^ (bits >>> 13), 1274126177);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

/** @template T @param {T[]} options @param {string} text */
export function choose(options, text, salt = 0) {
  let sum = 7;
  for (let index = 0; index < text.length; index++) {
    sum = Math.imul(sum, 31) + text.charCodeAt(index);
  }
  return options[Math.floor(luck(sum, text.length, salt) * options.length)];
}
