// The two shapes that all the art is made of.

/** @param {Brush} brush @param {string} colour
 * @param {number} x @param {number} y @param {number} width @param {number} height
 * @param {number | number[]} radius */
export function box(brush, colour, x, y, width, height, radius = 0) {
  brush.fillStyle = colour;
  if (!radius) return brush.fillRect(x, y, width, height);
  brush.beginPath();
  brush.roundRect(x, y, width, height, radius);
  brush.fill();
}

/** @param {Brush} brush @param {string} colour
 * @param {number} x @param {number} y @param {number} across */
export function disc(brush, colour, x, y, across, down = across) {
  brush.fillStyle = colour;
  brush.beginPath();
  brush.ellipse(x, y, across, down, 0, 0, 2 * Math.PI);
  brush.fill();
}

export const SHADE = "rgba(58, 42, 48, 0.16)";
export const FONT = 'Inter, system-ui, -apple-system, "Segoe UI", sans-serif';
