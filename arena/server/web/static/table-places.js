// Where each seat and its bet go, as percentages of the table: [x, y, the bet's x, the bet's y].
// Listed by the number of seats are those on the left, going clockwise. The right mirrors them.

const WIDE = {
  bottom: [50, 85, 50, 65],
  top: [50, 11.5, 50, 30],
  left: {
    3: [[14, 27, 28, 35]],
    4: [[8.5, 47, 23.5, 49]],
    5: [[11, 64, 26, 60], [27, 13, 33, 31]],
    6: [[13, 69, 28, 62], [13, 26, 28, 34]],
    7: [[19, 77, 31, 64], [8.5, 39, 23, 43], [33, 11.5, 36, 30]],
    8: [[23, 81, 33, 65], [8.5, 47, 23.5, 49], [23, 15, 33, 32]],
    9: [[27, 84, 35, 66], [8.5, 61, 24, 58], [12, 26, 26, 37], [37, 11.5, 38, 30]],
    10: [[28, 84, 35, 66], [8.5, 64, 24, 58], [8.5, 31, 24, 40], [28, 12, 35, 30]],
  },
};
const TALL = {
  bottom: [50, 87, 50, 69],
  top: [50, 8.5, 50, 25],
  left: {
    3: [[15, 17, 33, 30]],
    4: [[12, 29, 33, 32]],
    5: [[12, 66, 33, 63], [22, 12, 33, 29]],
    6: [[12, 67, 33, 63], [12, 25, 33, 31]],
    7: [[12, 71, 33, 64], [11.5, 33, 32, 32.5], [31, 8.5, 37, 25]],
    8: [[13, 77, 30, 68], [11, 49, 31, 60], [13, 21, 33, 31]],
    9: [[13, 79, 30, 69], [11, 54, 31, 61], [11, 29, 31, 32.5], [35, 8.5, 38, 25]],
    10: [[15, 85, 30, 72], [11, 61, 31, 62], [11, 37, 31, 34], [19, 13, 31, 26.5]],
  },
};

/** For each shape of table, the place that is `steps` seats clockwise from the bottom. */
export function placesOf(steps, seats, hasDealer) {
  if (hasDealer && seats === 2) { // both face the dealer
    const [wide, tall] = steps ? [35, 27] : [65, 73];
    return { wide: [wide, 82, wide, 60], tall: [tall, 84, tall, 65] };
  }
  return { wide: placeIn(WIDE, steps, seats), tall: placeIn(TALL, steps, seats) };
}

function placeIn(shape, steps, seats) {
  if (steps === 0) return shape.bottom;
  if (2 * steps === seats) return shape.top;
  if (2 * steps < seats) return shape.left[seats][steps - 1];
  const [x, y, betX, betY] = shape.left[seats][seats - steps - 1];
  return [100 - x, y, 100 - betX, betY];
}
