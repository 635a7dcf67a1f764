//! An asset around an expression. An input is a byte that picks the place, and then the text.

use ai_core::Source;

const DECLARATIONS: &str = "wily: 1
keys:
  b: bool
  i: int
  f: { type: float, default: 2 }
  mood: { type: enum, values: [easy, wary] }
  e: entity
  v: vec3
  t: trigger
  l: { type: list, fields: { size: float, taken: bool, owner: entity, door: vec3 } }
  asked: { type: float, ask: {} }
  shared: { type: int, scope: world }
  seen: { type: bool, ask: { params: { at: vec3, n: int } } }
slots: { token: { capacity: shared }, cover: { radius: 2 } }
beliefs: { low: f < 1 }
actions: { act: {}, take: { x: float } }
";

/// Each place where an expression can stand, at its `@`, with an expression that suits it.
pub const PLACES: [(&str, &str); 33] = [
    ("trees: { a: { while: @, do: act } }", "not b and (i >= 2 or mood == wary) or t"),
    ("trees: { a: { until: @ } }", "e is set and v is not set or low"),
    ("trees: { a: { priority: [{ check: @ }, { do: act }] } }", "asked != 0.5 and count(l) > shared"),
    ("trees: { a: { wait: @ } }", "clamp(f, 0, 1e3) / abs(-i)"),
    ("trees: { a: { timeout: @, do: act } }", "min(f, 2, i)"),
    ("trees: { a: { cooldown: @, do: act } }", "max(f * f, 1)"),
    ("trees: { a: { services: [{ every: @, set: { b: not b } }], do: act } }", "f + 1"),
    ("trees: { a: { do: take, with: { x: @ }, track: true } }", "distance(self, v) - distance(v, [0, 1, 0])"),
    ("trees: { a: { set: { i: @ } } }", "i * 3 + f"),
    ("trees: { a: { set: { f: @ } } }", "f / (i - 1)"),
    ("trees: { a: { set: { v: @ } } }", "[1, -2, 3.5]"),
    ("trees: { a: { set: { mood: @ } } }", "wary"),
    ("trees: { a: { run: z, with: { p: @ } }, z: { params: { p: int }, until: p > p * p } }", "i + 1"),
    ("utility: { a: { options: { act: { consider: { c: { input: @ } } } } } }", "f * 0.1"),
    (
        "utility: { a: { options: { act: { for_each: x in l, consider: { c: { input: @ } } } } } }",
        "distance(self, x.position) + x.size",
    ),
    ("utility: { a: { options: { act: { for_each: x in l, if: @ } } } }", "not x.taken and x != e"),
    ("utility: { a: { options: { act: { for_each: @ } } } }", "x in l"),
    (
        "goap: { a: { goals: { g: { want: [@] } }, actions: { act: { gives: [b, i += 1, f -= 2] } } } }",
        "i >= 3",
    ),
    (
        "goap: { a: { goals: { g: { want: [i > 2] } }, actions: { act: { gives: [@], apply: true } } } }",
        "i += 2",
    ),
    (
        "goap: { a: { goals: { g: { want: [f < 0] } }, actions: { act: { gives: [@], apply: true } } } }",
        "f = -1",
    ),
    ("goap: { a: { goals: { g: { want: [b] } }, actions: { act: { gives: [b], cost: @ } } } }", "1 + f / 30"),
    ("goap: { a: { goals: { g: { want: [b], priority: @ } }, actions: { act: { gives: [b] } } } }", "-f"),
    ("trees: { a: { let: { was: @ }, until: was is not set } }", "holder(self.entity, token)"),
    (
        "trees: { a: { states: { act: { go: [{ if: @, to: act }] } } } }",
        "if(since(b) % 3 > 1, angle(self, v, toward(v, self, -2)), 0) < 90",
    ),
    ("trees: { a: { repeat: @, do: act } }", "since(v)"),
    ("trees: { a: { claim: [@, { slot: token }], do: act } }", "holder(e)"),
    ("trees: { a: { claim: { slot: cover, at: @ }, do: act } }", "self"),
    ("trees: { a: { forget: @ } }", "e"),
    (
        "utility: { a: { options: { act: { for_each: x in l, while: @ } } } }",
        "seen(x.door, i) and x.owner is set",
    ),
    (
        "utility: { a: { options: { act: { for_each: @, if: 'seen(x.position, 1)' } } } }",
        "x in ring(v, f, 8)",
    ),
    (
        "goap: { a: { goals: { g: { want: [b] } }, actions: { act: { gives: [b], at: @, cost: 'distance(self, v)' } } } }",
        "v",
    ),
    ("goap: { a: { goals: { g: { want: [i > shared] } }, actions: { act: { gives: [@] } } } }", "i += f * 2"),
    ("senses: { s: { sight: { radius: @ } } }\ntrees: { a: { do: act } }", "5 + f * shared"),
];

/// The asset for an input.
pub fn asset(place: u8, expression: &str) -> Source {
    let (brain, _) = PLACES[usize::from(place) % PLACES.len()];
    let quoted = serde_json::Value::from(expression).to_string();
    Source::new("expression.yaml", DECLARATIONS.to_owned() + &brain.replace('@', &quoted))
}
