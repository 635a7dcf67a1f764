//! Random domains with places and prices, as an asset and as a plain simulation that shares no code with the planner.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use serde_json::{Value as Json, json};

use crate::value::mix;

/// The keys that actions change, and then those that they only read. An enum's value is its place in `MODES`.
pub const KEYS: [(&str, &str); 12] = [
    ("f0", "bool"),
    ("f1", "bool"),
    ("f2", "bool"),
    ("f3", "bool"),
    ("gold", "int"),
    ("heat", "float"),
    ("mode", "enum"),
    ("price", "int"),
    ("tax", "int"),
    ("rate", "float"),
    ("wish", "enum"),
    ("switch", "bool"),
];
const GOLD: usize = 4;
const HEAT: usize = 5;
const MODE: usize = 6;
const PRICE: usize = 7;
const TAX: usize = 8;
const RATE: usize = 9;
const WISH: usize = 10;
const SWITCH: usize = 11;
const MODES: [&str; 3] = ["slow", "brisk", "fast"];
pub const SITES: [&str; 3] = ["mill", "well", "barn"];

pub type Point = [f32; 3];
/// By key, with NaN for unset.
type State = [f64; KEYS.len()];

pub struct Dice(pub u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 += 1;
        (mix(17, self.0) % count as u64) as usize
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn point(&mut self) -> Point {
        [self.pick(&[-6.0, -3.0, 0.0, 3.0, 6.0, 9.0]), 0.0, self.pick(&[0.0, 0.0, 4.0])]
    }

    fn spot(&mut self) -> Spot {
        if self.below(3) == 0 { Spot::Written(self.point()) } else { Spot::Site(self.below(SITES.len())) }
    }

    fn term(&mut self, key: usize) -> Term {
        match (key, self.below(6)) {
            (GOLD | HEAT, 0 | 1) => Term::Key(PRICE),
            (GOLD | HEAT, 2) => Term::Key(RATE),
            (GOLD | HEAT, 3) => Term::PriceAndTax,
            (GOLD | HEAT, _) => Term::Literal(1.0 + self.below(3) as f64),
            (MODE, 0..3) => Term::Key(WISH),
            (MODE, _) => Term::Literal(self.below(3) as f64),
            (_, 0) => Term::Key(SWITCH),
            _ => Term::Literal(self.pick(&[1.0, 1.0, 1.0, 0.0])),
        }
    }

    /// A fact or an effect about one of the first `keys`.
    fn clause(&mut self, keys: usize, for_numbers: &[&'static str], for_others: &[&'static str]) -> Clause {
        let key = [0, 1, 2, 3, MODE, GOLD, GOLD, GOLD, HEAT][self.below(keys)];
        Clause(
            key,
            self.pick(if key == GOLD || key == HEAT { for_numbers } else { for_others }),
            self.term(key),
        )
    }

    fn facts(&mut self, keys: usize, count: usize) -> Vec<Clause> {
        let comparisons = ["==", "!=", "<", "<=", ">", ">=", ">="];
        (0..count).map(|_| self.clause(keys, &comparisons, &["==", "==", "==", "!="])).collect()
    }

    fn action(&mut self, keys: usize) -> Action {
        let (needs, effects) = (self.below(3), self.pick(&[0, 1, 1, 1, 2, 2, 3]));
        let mut needs = self.facts(keys, needs);
        let gives: Vec<_> =
            (0..effects).map(|_| self.clause(keys, &["=", "+=", "+=", "-="], &["="])).collect();
        // Bounded counters leave the simulation only so many states.
        for Clause(key, ..) in gives.iter().filter(|effect| effect.1 != "=") {
            needs.extend([Clause(*key, "<", Term::Literal(6.0)), Clause(*key, ">", Term::Literal(-3.0))]);
        }
        let to = self.spot();
        let cost = match self.below(10) {
            0 | 1 => Cost::Fixed(self.pick(&[0.0, 1.0, 2.0, 7.0])),
            2 => Cost::Nearness(to),
            3 | 4 => Cost::NearestStall,
            _ => Cost::Walk(self.pick(&[0.0, 0.0, 1.0]), to),
        };
        let at = [None, Some(to), Some(to), Some(self.spot())][self.below(4)];
        Action { needs, gives, cost, at, only_near: (self.below(8) == 0).then(|| self.spot()) }
    }
}

#[derive(Clone, Copy)]
enum Term {
    Literal(f64),
    Key(usize),
    PriceAndTax,
}

/// A key, an operator, and what follows.
#[derive(Clone, Copy)]
struct Clause(usize, &'static str, Term);

impl Clause {
    fn text(&self) -> String {
        let operand = match (self.2, KEYS[self.0].1) {
            (Term::Literal(number), "bool") => (number == 1.0).to_string(),
            (Term::Literal(number), "enum") => MODES[number as usize].to_owned(),
            (Term::Literal(number), _) => number.to_string(),
            (Term::Key(key), _) => KEYS[key].0.to_owned(),
            (Term::PriceAndTax, _) => "price + tax".to_owned(),
        };
        format!("{} {} {operand}", KEYS[self.0].0, self.1)
    }

    fn operand(&self, state: &State) -> f64 {
        match self.2 {
            Term::Literal(number) => number,
            Term::Key(key) => state[key],
            Term::PriceAndTax => state[PRICE] + state[TAX],
        }
    }

    fn holds(&self, state: &State) -> bool {
        state[self.0].partial_cmp(&self.operand(state)).is_some_and(|order| match self.1 {
            "==" => order.is_eq(),
            "!=" => order.is_ne(),
            "<" => order.is_lt(),
            "<=" => order.is_le(),
            ">" => order.is_gt(),
            _ => order.is_ge(),
        })
    }

    /// `None` if its operand is unset.
    fn apply(&self, mut state: State) -> Option<State> {
        let operand = Some(self.operand(&state)).filter(|number| !number.is_nan())?;
        let operand = if self.0 == GOLD { operand.trunc() } else { operand };
        state[self.0] = match self.1 {
            "=" => operand,
            "+=" => state[self.0] + operand,
            _ => state[self.0] - operand,
        };
        Some(state)
    }
}

#[derive(Clone, Copy)]
enum Spot {
    Written(Point),
    Site(usize),
}

impl Spot {
    fn text(self) -> String {
        match self {
            Self::Written(point) => format!("{point:?}"),
            Self::Site(site) => SITES[site].to_owned(),
        }
    }
}

#[derive(Clone, Copy)]
enum Cost {
    Fixed(f64),
    /// So much, and the distance.
    Walk(f64, Spot),
    /// Unset for an agent that stands just there.
    Nearness(Spot),
    NearestStall,
}

struct Action {
    needs: Vec<Clause>,
    gives: Vec<Clause>,
    cost: Cost,
    at: Option<Spot>,
    /// A gate, which reads where the agent really is.
    only_near: Option<Spot>,
}

impl Action {
    fn json(&self) -> Json {
        let texts = |clauses: &[Clause]| clauses.iter().map(Clause::text).collect::<Json>();
        let mut action = json!({ "needs": texts(&self.needs), "gives": texts(&self.gives), "apply": true });
        let mut gates = Vec::from_iter(self.only_near.map(|it| format!("distance(self, {}) < 7", it.text())));
        action["cost"] = match self.cost {
            Cost::Fixed(cost) => cost.into(),
            Cost::Walk(cost, to) => format!("{cost} + distance(self, {})", to.text()).into(),
            Cost::Nearness(to) => format!("12 / distance(self, {})", to.text()).into(),
            Cost::NearestStall => {
                action["for_each"] = "stall in stalls".into();
                gates.push("stall.open".to_owned());
                "distance(self, stall.position)".into()
            }
        };
        self.at.iter().for_each(|at| action["at"] = at.text().into());
        if !gates.is_empty() {
            action["if"] = gates.join(" and ").into();
        }
        action
    }
}

pub struct Errands {
    want: Vec<Clause>,
    actions: Vec<Action>,
}

/// All that an agent knows.
pub struct Start {
    pub keys: State,
    pub position: Option<Point>,
    pub sites: [Option<Point>; SITES.len()],
    /// Each with whether it is open.
    pub stalls: Vec<(Point, bool)>,
}

impl Start {
    pub fn new(dice: &mut Dice) -> Self {
        let keys = std::array::from_fn(|key| match KEYS[key].1 {
            _ if key >= GOLD && dice.below(14) == 0 => f64::NAN,
            "bool" => dice.pick(&[0.0, 0.0, 1.0]),
            "enum" => dice.below(3) as f64,
            "int" => dice.pick(&[-2.0, -1.0, 0.0, 1.0, 2.0, 2.0, 3.0, 4.0]),
            _ => dice.pick(&[-1.5, 0.0, 0.5, 1.0, 2.5]),
        });
        let stalls = (0..dice.below(4)).map(|_| (dice.point(), dice.below(4) > 0)).collect();
        let mut point = || (dice.below(14) > 0).then(|| dice.point());
        Self { keys, position: point(), sites: std::array::from_fn(|_| point()), stalls }
    }

    fn find(&self, spot: Spot) -> Option<Point> {
        match spot {
            Spot::Written(point) => Some(point),
            Spot::Site(site) => self.sites[site],
        }
    }
}

fn distance(from: Option<Point>, to: Option<Point>) -> Option<f64> {
    let (from, to) = from.zip(to)?;
    Some(f64::from(from[0] - to[0]).hypot(f64::from(from[2] - to[2])))
}

/// The keys, and where the plan has left the agent.
type Stage = (State, Option<Point>);

impl Errands {
    /// A third have no counter, and so are searched only backwards. Some of the rest want too many `!=` for that, and
    /// so are searched only forwards.
    pub fn new(dice: &mut Dice) -> Self {
        let (keys, wants) = (dice.pick(&[5, 8, 9]), 1 + dice.below(3));
        let mut want = dice.facts(keys, wants);
        if keys > 5 && dice.below(3) == 0 {
            want.extend([20.0, 21.0, 22.0, 23.0].map(|far| Clause(GOLD, "!=", Term::Literal(far))));
        }
        Self { want, actions: (0..5 + dice.below(8)).map(|_| dice.action(keys)).collect() }
    }

    /// Its domain is `main`, with the goal `done`. Each action's name is `step` and its number.
    pub fn asset(&self) -> String {
        let mut asset =
            json!({ "wily": 1, "keys": { "stalls": { "type": "list", "fields": { "open": "bool" } } } });
        for (name, kind) in KEYS.into_iter().chain(SITES.map(|site| (site, "vec3"))) {
            asset["keys"][name] =
                if kind == "enum" { json!({ "type": kind, "values": MODES }) } else { json!(kind) };
        }
        asset["goap"]["main"]["goals"]["done"]["want"] = self.want.iter().map(Clause::text).collect();
        for (index, action) in self.actions.iter().enumerate() {
            asset["actions"][format!("step{index:02}")] = json!({});
            asset["goap"]["main"]["actions"][format!("step{index:02}")] = action.json();
        }
        asset.to_string()
    }

    /// The cost of an action and what it leads to, if it can be taken.
    fn take(&self, action: usize, (keys, position): Stage, start: &Start) -> Option<(f64, Stage)> {
        let Action { needs, gives, cost, at, only_near } = &self.actions[action];
        let is_near = |spot| distance(start.position, start.find(spot)).is_some_and(|metres| metres < 7.0);
        (only_near.is_none_or(is_near) && needs.iter().all(|need| need.holds(&keys))).then_some(())?;
        let cost = match *cost {
            Cost::Fixed(cost) => cost,
            Cost::Walk(cost, to) => cost + distance(position, start.find(to))?,
            Cost::Nearness(to) => 12.0 / distance(position, start.find(to)).filter(|metres| *metres > 0.0)?,
            Cost::NearestStall => {
                let open = start.stalls.iter().filter(|(_, is_open)| *is_open);
                open.filter_map(|(stall, _)| distance(position, Some(*stall))).reduce(f64::min)?
            }
        };
        let position = if let Some(at) = at { Some(start.find(*at)?) } else { position };
        Some((cost, (gives.iter().try_fold(keys, |keys, effect| effect.apply(keys))?, position)))
    }

    fn is_met(&self, keys: &State) -> bool {
        self.want.iter().all(|fact| fact.holds(keys))
    }

    /// Each step's cost, if the steps can be taken and meet the goal.
    pub fn simulate(&self, steps: &[usize], start: &Start) -> Option<Vec<f64>> {
        let (mut stage, mut costs) = ((start.keys, start.position), Vec::new());
        for &step in steps {
            let (cost, next) = self.take(step, stage, start)?;
            costs.push(cost);
            stage = next;
        }
        self.is_met(&stage.0).then_some(costs)
    }

    /// By Dijkstra's algorithm over whole states.
    pub fn least_cost(&self, start: &Start) -> Option<f64> {
        let mut stages = vec![(start.keys, start.position)];
        let (mut open, mut seen) = (BinaryHeap::from([Reverse((0, 0))]), BTreeSet::new());
        while let Some(Reverse((cost, index))) = open.pop() {
            let (cost, stage) = (f64::from_bits(cost), stages[index]);
            if self.is_met(&stage.0) {
                return Some(cost);
            }
            if seen.insert((stage.0.map(f64::to_bits), stage.1.map(|point| point.map(f32::to_bits)))) {
                for (own, next) in (0..self.actions.len()).filter_map(|it| self.take(it, stage, start)) {
                    open.push(Reverse(((cost + own).to_bits(), stages.len())));
                    stages.push(next);
                }
            }
        }
        None
    }
}
