// Numbers and times as a person reads them.

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/** @param {number} share */
export function percent(share) {
  return `${(share * 100).toFixed(3)}%`;
}

/**
 * `3 agents`
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * `[h:]mm:ss.mmm`
 * @param {number} micros
 * @param {number} [decimals]
 */
export function timeText(micros, decimals = 3) {
  const pad = (/** @type {number} */ value, width = 2) => String(Math.floor(value)).padStart(width, "0");
  const seconds = micros / 1e6;
  const hours = seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : "";
  const fraction = decimals ? `.${pad((micros / 1000) % 1000, 3).slice(0, decimals)}` : "";
  return `${hours}${pad((seconds / 60) % 60)}:${pad(seconds % 60)}${fraction}`;
}

/**
 * The seconds in `3:14` or `2.5s`, or else null.
 * @param {string} text
 */
export function parseSeconds(text) {
  if (!/^(\d+:){0,2}\d+(\.\d+)? ?s?$/.test(text)) return null;
  return text.split(":").reduce((sum, part) => sum * 60 + parseFloat(part), 0);
}
