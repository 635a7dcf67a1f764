// An action has one colour in every panel.

/** Neighbours differ most. */
const PALETTE =
  `#6cb6ff #f78fa7 #b79cf7 #f2c96b #4fd6d0 #e8796f #c5d96b #5fb89a #d98fe8 #f5a36b #8f9ff5 #a9dcf2
  #d9b99b #7ddc8f #c97fb0 #9aa84f #f7c6e0 #5f93c9 #c9953f #bfe8c9`.split(/\s+/);

/** @param {number} index */
export function colour(index) {
  return PALETTE.at(index % PALETTE.length) ?? "";
}

/**
 * @param {string[]} actions all of the library's
 * @param {string | null | undefined} action
 */
export function actionColour(actions, action) {
  return action ? colour(actions.indexOf(action)) : "#667085";
}
