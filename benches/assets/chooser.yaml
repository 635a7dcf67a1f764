# The constants are those of src/utility/formulas.rs.
wily: 1

keys:
  key_0: float
  key_1: float
  key_2: float
  key_3: float
  key_4: float
  key_5: float
  key_6: float
  key_7: float

actions:
  option_0: {}
  option_1: {}
  option_2: {}
  option_3: {}
  option_4: {}
  option_5: {}
  option_6: {}
  option_7: {}
  option_8: {}
  option_9: {}
  option_10: {}
  option_11: {}

utility:
  chooser:
    every: 0
    commitment: 0
    options:
      option_0:
        weight: 1
        consider:
          a: { input: key_0, curve: { linear: { slope: 0.5, offset: 0.125 } } }
          b: { input: key_3, curve: { power: { exponent: 2, slope: 0.9375, offset: 0.0625 } } }
          c: { input: key_6, curve: { logistic: { steepness: -6, midpoint: 0.25 } } }
          d: { input: key_1, curve: { gaussian: { center: 0.125, width: 0.25 } } }
      option_1:
        weight: 1.03125
        consider:
          a: { input: key_1, curve: { linear: { slope: -0.53125, offset: 1 } } }
          b: { input: key_4, curve: { power: { exponent: 3, slope: 0.921875, offset: 0.078125 } } }
          c: { input: key_7, curve: { logistic: { steepness: 6.5, midpoint: 0.28125 } } }
          d: { input: key_2, curve: { gaussian: { center: 0.1875, width: 0.2578125 } } }
      option_2:
        weight: 1.0625
        consider:
          a: { input: key_2, curve: { linear: { slope: 0.5625, offset: 0.125 } } }
          b: { input: key_5, curve: { power: { exponent: 2, slope: 0.90625, offset: 0.09375 } } }
          c: { input: key_0, curve: { logistic: { steepness: 7, midpoint: 0.3125 } } }
          d: { input: key_3, curve: { gaussian: { center: 0.25, width: 0.265625 } } }
      option_3:
        weight: 1.09375
        consider:
          a: { input: key_3, curve: { linear: { slope: -0.59375, offset: 1 } } }
          b: { input: key_6, curve: { power: { exponent: 3, slope: 0.890625, offset: 0.109375 } } }
          c: { input: key_1, curve: { logistic: { steepness: -7.5, midpoint: 0.34375 } } }
          d: { input: key_4, curve: { gaussian: { center: 0.3125, width: 0.2734375 } } }
      option_4:
        weight: 1
        consider:
          a: { input: key_4, curve: { linear: { slope: 0.625, offset: 0.125 } } }
          b: { input: key_7, curve: { power: { exponent: 2, slope: 0.875, offset: 0.125 } } }
          c: { input: key_2, curve: { logistic: { steepness: 8, midpoint: 0.375 } } }
          d: { input: key_5, curve: { gaussian: { center: 0.375, width: 0.28125 } } }
      option_5:
        weight: 1.03125
        consider:
          a: { input: key_5, curve: { linear: { slope: -0.65625, offset: 1 } } }
          b: { input: key_0, curve: { power: { exponent: 3, slope: 0.859375, offset: 0.140625 } } }
          c: { input: key_3, curve: { logistic: { steepness: 8.5, midpoint: 0.40625 } } }
          d: { input: key_6, curve: { gaussian: { center: 0.4375, width: 0.2890625 } } }
      option_6:
        weight: 1.0625
        consider:
          a: { input: key_6, curve: { linear: { slope: 0.6875, offset: 0.125 } } }
          b: { input: key_1, curve: { power: { exponent: 2, slope: 0.84375, offset: 0.15625 } } }
          c: { input: key_4, curve: { logistic: { steepness: -9, midpoint: 0.4375 } } }
          d: { input: key_7, curve: { gaussian: { center: 0.5, width: 0.296875 } } }
      option_7:
        weight: 1.09375
        consider:
          a: { input: key_7, curve: { linear: { slope: -0.71875, offset: 1 } } }
          b: { input: key_2, curve: { power: { exponent: 3, slope: 0.828125, offset: 0.171875 } } }
          c: { input: key_5, curve: { logistic: { steepness: 9.5, midpoint: 0.46875 } } }
          d: { input: key_0, curve: { gaussian: { center: 0.5625, width: 0.3046875 } } }
      option_8:
        weight: 1
        consider:
          a: { input: key_0, curve: { linear: { slope: 0.75, offset: 0.125 } } }
          b: { input: key_3, curve: { power: { exponent: 2, slope: 0.8125, offset: 0.1875 } } }
          c: { input: key_6, curve: { logistic: { steepness: 10, midpoint: 0.5 } } }
          d: { input: key_1, curve: { gaussian: { center: 0.625, width: 0.3125 } } }
      option_9:
        weight: 1.03125
        consider:
          a: { input: key_1, curve: { linear: { slope: -0.78125, offset: 1 } } }
          b: { input: key_4, curve: { power: { exponent: 3, slope: 0.796875, offset: 0.203125 } } }
          c: { input: key_7, curve: { logistic: { steepness: -10.5, midpoint: 0.53125 } } }
          d: { input: key_2, curve: { gaussian: { center: 0.6875, width: 0.3203125 } } }
      option_10:
        weight: 1.0625
        consider:
          a: { input: key_2, curve: { linear: { slope: 0.8125, offset: 0.125 } } }
          b: { input: key_5, curve: { power: { exponent: 2, slope: 0.78125, offset: 0.21875 } } }
          c: { input: key_0, curve: { logistic: { steepness: 11, midpoint: 0.5625 } } }
          d: { input: key_3, curve: { gaussian: { center: 0.75, width: 0.328125 } } }
      option_11:
        weight: 1.09375
        consider:
          a: { input: key_3, curve: { linear: { slope: -0.84375, offset: 1 } } }
          b: { input: key_6, curve: { power: { exponent: 3, slope: 0.765625, offset: 0.234375 } } }
          c: { input: key_1, curve: { logistic: { steepness: 11.5, midpoint: 0.59375 } } }
          d: { input: key_4, curve: { gaussian: { center: 0.8125, width: 0.3359375 } } }
