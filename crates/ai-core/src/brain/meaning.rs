//! Digests of what a library means: the same however it is spelled, and whatever numbers its names have.
//!
//! Saves hold them. Each type is taken apart in full, so that a new field has to be added here or found to be idle.

use bincode::Encode;

use super::Compiled;
use crate::expr::{Expr, Field};
use crate::model::{
    Assignment, Attitudes, Binding, BrainBody, Change, Consideration, Cooldown, Curve, Decorators, Detect,
    Domain, DomainAction, Fact, FactTest, FarBand, ForEach, Formula, Goal, Key, Looping, Model, Node,
    NodeKind, Output, Pick, Reach, Seconds, Sense, SenseMethod, SenseProfile, Service, Subject, TargetField,
    TeamSet, Type, UtilityOption, UtilitySet,
};
use crate::value::bits::ones;
use crate::value::mix::{digest, mix};
use crate::value::{ActionId, BrainId, KeyId, Value};

#[derive(Debug, Default)]
pub(crate) struct BrainMeaning {
    pub digest: u64,
    /// By node.
    pub nodes: Vec<NodeMeaning>,
}

#[derive(Debug, Default)]
pub(crate) struct NodeMeaning {
    /// Of the node without its children.
    pub digest: u64,
    /// Of each of its services.
    pub services: Vec<u64>,
}

impl BrainMeaning {
    pub(super) fn of(model: &Model, brain: BrainId) -> Self {
        let mut meaning = Self::default();
        if let BrainBody::Runnable(root) = &model.brains[brain.index()].body {
            meaning.visit(model, root);
        }
        meaning.digest = meaning.nodes.iter().map(|node| node.digest).fold(0, mix);
        meaning
    }

    /// Numbers the nodes as the program does.
    fn visit(&mut self, model: &Model, node: &Node) {
        let digest = Writer::digest(model, |writer| writer.node(node));
        let services = node.decorators.services.iter();
        let services = services.map(|service| Writer::digest(model, |writer| writer.service(service)));
        self.nodes.push(NodeMeaning { digest, services: services.collect() });
        if let NodeKind::Goap(domain) = &node.kind {
            self.nodes.extend(domain.goals.iter().map(|_| NodeMeaning::default()));
        }
        node.kind.children().into_iter().for_each(|child| self.visit(model, child));
    }
}

/// Of the teams and the sense profiles.
pub(super) fn of_senses(model: &Model) -> u64 {
    let teams = model.senses.teams.iter().filter(|team| !team.retired).map(|team| {
        let Attitudes { friendly, hostile } = team.attitudes;
        Writer::digest(model, |writer| writer.put(&team.name).teams(friendly).teams(hostile))
    });
    let profiles = model.senses.profiles.iter().filter(|profile| !profile.retired);
    in_any_order(teams.chain(profiles.map(|profile| Writer::digest(model, |writer| writer.profile(profile)))))
}

pub(crate) fn key_digest(model: &Model, key: &Key) -> u64 {
    Writer::digest(model, |writer| writer.declared_key(key).default(key))
}

fn in_any_order(digests: impl Iterator<Item = u64>) -> u64 {
    digests.fold(0, u64::wrapping_add)
}

impl Compiled {
    /// Of the senses and of some brains, which is all that decides what the agents that run those do.
    pub(crate) fn meaning_with(&self, brains: impl Iterator<Item = BrainId>) -> u64 {
        let brain =
            |id: BrainId| digest(self.meaning(id).digest, self.model.brains[id.index()].name.as_bytes());
        mix(self.meaning_of_senses(), in_any_order(brains.map(brain)))
    }
}

/// Writes out a part of a model, with a name in place of each number that stands for one.
struct Writer<'a> {
    model: &'a Model,
    bytes: Vec<u8>,
    /// The variable is then a perceived target, which no list holds.
    is_in_senses: bool,
}

impl<'a> Writer<'a> {
    fn digest(model: &'a Model, write: impl FnOnce(&mut Self) -> &mut Self) -> u64 {
        digest(0, &write(&mut Self { model, bytes: Vec::new(), is_in_senses: false }).bytes)
    }

    fn put(&mut self, value: impl Encode) -> &mut Self {
        // Numbers and text cannot fail to encode, nor a `Vec` to take them.
        _ = bincode::encode_into_std_write(value, &mut self.bytes, bincode::config::standard());
        self
    }

    /// A list, or something optional.
    fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        items.into_iter().for_each(|item| _ = write(self.put(true), item));
        self.put(false)
    }

    fn set_of<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        write: impl Fn(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        let model = self.model;
        self.put(in_any_order(
            items.into_iter().map(|item| Self::digest(model, |writer| write(writer, item))),
        ))
    }

    fn declared(&mut self, declared: &Type) -> &mut Self {
        // Values and fields count where they are used.
        let Type { kind, is_direction, values: _, written_order: _, fields: _ } = declared;
        self.put((*kind as u8, is_direction))
    }

    fn declared_key(&mut self, key: &Key) -> &mut Self {
        let Key { name, declared, scope, ask, default: _, retired: _ } = key;
        self.put((name, *scope as u8, ask.map(|ask| (ask.max_age, ask.timeout)))).declared(declared)
    }

    fn default(&mut self, key: &Key) -> &mut Self {
        match key.default {
            Value::Enum(number) => self.put(&key.declared.values[number as usize]),
            value => self.put(crate::value::cell::encode(value)),
        }
    }

    fn key(&mut self, key: KeyId) -> &mut Self {
        self.declared_key(&self.model.keys[key.index()])
    }

    /// `values` is empty unless it is one of an enum's.
    fn literal(&mut self, number: f64, values: &[String]) -> &mut Self {
        match values.get(number as usize) {
            _ if number.is_nan() => self.put("null"),
            Some(name) => self.put(("value", name)),
            None => self.put(("number", number + 0.0)),
        }
    }

    /// The values of the enum that an expression gives, by the number that it gives them.
    fn values_of(&self, expr: &Expr) -> Vec<String> {
        match expr {
            Expr::Key(key) => self.model.keys[key.index()].declared.values.clone(),
            Expr::Renumbered(numbers, inner) => {
                let mut values =
                    vec![String::new(); numbers.iter().flatten().max().map_or(0, |last| last + 1)];
                let moved = numbers.iter().zip(self.values_of(inner));
                moved.for_each(|(number, name)| number.iter().for_each(|at| values[*at].clone_from(&name)));
                values
            }
            _ => Vec::new(),
        }
    }

    /// `values` are those of the enum that it is compared with or written to.
    fn expr_among(&mut self, expr: &Expr, values: &[String]) -> &mut Self {
        match expr {
            Expr::Constant(number) => return self.literal(*number, values),
            Expr::Renumbered(_, inner) => return self.expr(inner),
            Expr::Compare(comparison, pair) => {
                // A brain's parameter can make both sides literals, of which nothing says whether they are enums.
                if let [Expr::Constant(left), Expr::Constant(right)] = **pair {
                    return self.literal(f64::from(u8::from(comparison.holds(left, right))), &[]);
                }
                let [left, right] = [self.values_of(&pair[0]), self.values_of(&pair[1])];
                self.put(("compare", *comparison as u8));
                return self.expr_among(&pair[0], &right).expr_among(&pair[1], &left);
            }
            Expr::IsSet(inner) => match **inner {
                Expr::Constant(number) => return self.literal(f64::from(u8::from(!number.is_nan())), &[]),
                _ => self.put("is set"),
            },
            Expr::Point(point) => self.put(("point", (*point + 0.0).to_array())),
            Expr::Key(key) => self.put("key").key(*key),
            Expr::Belief(belief, _) => self.put(("belief", &self.model.beliefs[belief.index()].name)),
            Expr::Item { variable, list, field } => self.put(("item", variable.0)).field(*list, *field),
            Expr::Count(list) => self.put("count").key(*list),
            Expr::Not(_) => self.put("not"),
            Expr::All(_) => self.put("all"),
            Expr::Any(_) => self.put("any"),
            Expr::Same(is_equal, _) => self.put(("same", is_equal)),
            Expr::Arithmetic(operation, precision, _) => {
                self.put(("calculate", *operation as u8, *precision as u8))
            }
            Expr::Negate(_) => self.put("negate"),
            Expr::Abs(_) => self.put("abs"),
            Expr::Distance(_) => self.put("distance"),
        };
        self.each(expr.operands(), Self::expr)
    }

    fn expr(&mut self, expr: &Expr) -> &mut Self {
        self.expr_among(expr, &[])
    }

    fn field(&mut self, list: KeyId, field: Field) -> &mut Self {
        match field {
            Field::Entity => self.put("entity"),
            Field::Position => self.put("position"),
            Field::Number(number) | Field::Flag(number) if self.is_in_senses => {
                self.put(TargetField::ALL[usize::from(number)].0)
            }
            Field::Number(number) | Field::Flag(number) => {
                let (name, kind) = &self.model.keys[list.index()].declared.fields[usize::from(number)];
                self.put((name, *kind as u8))
            }
        }
    }

    fn formula(&mut self, formula: &Formula) -> &mut Self {
        self.expr(&formula.expr)
    }

    fn seconds(&mut self, seconds: &Seconds) -> &mut Self {
        match seconds {
            Seconds::Exactly(time) => self.each([time], Self::formula),
            Seconds::Between(bounds) => self.each(&**bounds, Self::formula),
        }
    }

    fn assignments(&mut self, assignments: &[Assignment]) -> &mut Self {
        self.set_of(assignments, |writer, Assignment { key, value }| {
            let values = &writer.model.keys[key.index()].declared.values;
            writer.key(*key).expr_among(&value.expr, values)
        })
    }

    fn node(&mut self, node: &Node) -> &mut Self {
        let Node { name, kind, decorators } = node;
        self.put(name.as_deref()).decorators(decorators);
        match kind {
            NodeKind::Do { action, arguments, track } => self.put(("do", track)).call(*action, arguments),
            NodeKind::Wait(seconds) => self.put("wait").seconds(seconds),
            NodeKind::Until(condition) => self.put("until").formula(condition),
            NodeKind::Check(condition) => self.put("check").formula(condition),
            NodeKind::Set(assignments) => self.put("set").assignments(assignments),
            NodeKind::Log(text) => self.put(("log", &**text)),
            NodeKind::Finish { success } => self.put(("finish", success)),
            NodeKind::Run { brain, body: _, arguments: _ } => {
                self.put(("run", &self.model.brains[brain.index()].name))
            }
            NodeKind::Sequence(children) => self.put(("sequence", children.len())),
            NodeKind::Selector(children) => self.put(("selector", children.len())),
            NodeKind::Priority { children, retry_after } => {
                self.put(("priority", children.len(), retry_after))
            }
            NodeKind::Random(children) => {
                self.put("random").each(children, |writer, (weight, _)| writer.put(weight))
            }
            NodeKind::Parallel(branches) => {
                self.put("parallel").each(branches, |writer, (loops, _)| writer.put(loops))
            }
            NodeKind::Utility(set) => self.put("utility").utility_set(set),
            NodeKind::Goap(domain) => self.put("goap").domain(domain),
        }
    }

    fn call(&mut self, action: ActionId, arguments: &[Formula]) -> &mut Self {
        let action = &self.model.actions[action.index()];
        let given = action.parameters.iter().zip(arguments).filter(|((name, _), _)| !name.is_empty());
        self.put((&action.name, action.slow_stop)).set_of(given, |writer, ((name, declared), argument)| {
            writer.put(name).declared(declared).expr_among(&argument.expr, &declared.values)
        })
    }

    fn decorators(&mut self, decorators: &Decorators) -> &mut Self {
        let Decorators {
            uninterruptible,
            only_if,
            only_while,
            cooldown,
            chance,
            finally,
            timeout,
            result,
            looping,
            services,
        } = decorators;
        let looping = looping.map(|looping| match looping {
            Looping::Repeat(count) => ("repeat", count),
            Looping::Retry(count) => ("retry", count),
        });
        self.put((uninterruptible, result.map(|result| result as u8), looping));
        self.each(only_if, Self::formula).each(only_while, Self::formula).each(chance, Self::formula);
        self.each(cooldown, Self::cooldown).each(timeout, Self::seconds);
        self.assignments(finally).each(services, Self::service)
    }

    fn cooldown(&mut self, Cooldown { seconds, from, shared }: &Cooldown) -> &mut Self {
        let shared = shared.map(|id| &self.model.cooldowns[id.index()]);
        self.put((*from as u8, shared.map(|shared| (&shared.name, shared.scope as u8)))).seconds(seconds)
    }

    fn service(&mut self, Service { every, set }: &Service) -> &mut Self {
        self.seconds(every).assignments(set)
    }

    fn for_each(&mut self, ForEach { variable, list, name: _ }: &ForEach) -> &mut Self {
        self.put(variable.0).key(*list)
    }

    fn utility_set(&mut self, set: &UtilitySet) -> &mut Self {
        let UtilitySet { options, every, commitment, retry_after, pick } = set;
        let top = match pick {
            Pick::Best => None,
            Pick::Top(count) => Some(count),
        };
        self.put((every, commitment, retry_after, top)).each(options, |writer, option| {
            let UtilityOption { name, considerations, weight, tier, hold, for_each, node: _ } = option;
            writer.put((&**name, weight, tier, hold)).each(for_each, Self::for_each);
            writer.each(considerations, Self::consideration)
        })
    }

    fn consideration(&mut self, Consideration { input, range, curve, name: _ }: &Consideration) -> &mut Self {
        self.formula(input).put(range);
        match curve {
            Curve::Linear { slope, offset } => self.put(("linear", slope, offset)),
            Curve::Power { exponent, slope, offset } => self.put(("power", exponent, slope, offset)),
            Curve::Logistic { steepness, midpoint } => self.put(("logistic", steepness, midpoint)),
            Curve::Logit { steepness, midpoint } => self.put(("logit", steepness, midpoint)),
            Curve::Gaussian { center, width } => self.put(("gaussian", center, width)),
            Curve::Points(points) => self.put(("points", points)),
        }
    }

    fn domain(&mut self, domain: &Domain) -> &mut Self {
        let Domain { rules, goals, actions, replan_on, retry_after, margin } = domain;
        let rules = &self.model.domains[rules.index()];
        self.put((retry_after, margin)).each(replan_on, Self::formula);
        self.each(
            goals.iter().zip(&rules.goals),
            |writer, (Goal { priority, only_if, only_while }, rule)| {
                writer.put(&*rule.name).each(&rule.want, Self::fact).formula(priority);
                writer.each(only_if, Self::formula).each(only_while, Self::formula)
            },
        );
        self.each(actions.iter().zip(&rules.actions), |writer, (action, rule)| {
            let DomainAction { cost, apply, for_each, node: _ } = action;
            writer.put((&*rule.name, apply)).formula(cost).each(for_each, Self::for_each);
            writer.each(&rule.needs, Self::fact).each(&rule.gives, |writer, effect| match effect.change {
                Change::Assign(value) => writer.put("=").clause(effect.subject, value),
                Change::Add(amount) => writer.put("+=").clause(effect.subject, amount),
            })
        })
    }

    fn fact(&mut self, fact: &Fact) -> &mut Self {
        match fact.test {
            FactTest::Is(truth) => self.put("is").clause(fact.subject, f64::from(u8::from(truth))),
            FactTest::Compare(comparison, literal) => {
                self.put(("compare", comparison as u8)).clause(fact.subject, literal)
            }
        }
    }

    fn clause(&mut self, subject: Subject, literal: f64) -> &mut Self {
        let model = self.model;
        match subject {
            Subject::Key(key) => {
                self.put("key").key(key).literal(literal, &model.keys[key.index()].declared.values)
            }
            Subject::IsSet(key) => self.put("is set").key(key).literal(literal, &[]),
            Subject::Belief(id) => {
                let belief = &model.beliefs[id.index()];
                self.put(("belief", &belief.name)).expr(&belief.body).literal(literal, &[])
            }
        }
    }

    fn teams(&mut self, teams: TeamSet) -> &mut Self {
        self.set_of(ones(teams), |writer, team| {
            writer.put(writer.model.senses.teams.get(team).map(|team| &team.name))
        })
    }

    fn detect(&mut self, Detect { friendly, neutral, hostile, named }: Detect) -> &mut Self {
        self.put((friendly, neutral, hostile)).teams(named)
    }

    fn profile(&mut self, profile: &SenseProfile) -> &mut Self {
        let SenseProfile { name, senses, capacity, far, bindings, retired: _ } = profile;
        self.is_in_senses = true;
        self.put((name, capacity)).each(far, |writer, FarBand { beyond, every }| writer.put((beyond, every)));
        self.each(senses, Self::sense).each(bindings, Self::binding)
    }

    fn sense(&mut self, Sense { name, method, detect, memory, every }: &Sense) -> &mut Self {
        self.put((name, memory, every)).detect(*detect);
        match method {
            SenseMethod::Sight { reach: Reach { radius, lose_radius }, cone, line_of_sight } => {
                self.put(("sight", radius, lose_radius, cone.full_angle, line_of_sight))
            }
            SenseMethod::Proximity(Reach { radius, lose_radius }) => {
                self.put(("proximity", radius, lose_radius))
            }
            SenseMethod::Team { radius } => self.put(("team", radius)),
            SenseMethod::Damage => self.put("damage"),
            SenseMethod::Hearing { radius, threshold } => self.put(("hearing", radius, threshold)),
        }
    }

    fn binding(&mut self, binding: &Binding) -> &mut Self {
        let Binding { name, from, detect, remembered, best, margin, outputs } = binding;
        self.put((name, from, remembered, margin)).detect(*detect).each(best, Self::formula);
        self.set_of(outputs, |writer, (key, output)| match output {
            Output::Target => writer.key(*key).put("target"),
            Output::Position => writer.key(*key).put("position"),
            Output::Field(field) => writer.key(*key).put(("field", *field as u8)),
            Output::Count => writer.key(*key).put("count"),
            Output::Gained => writer.key(*key).put("gained"),
            Output::Lost => writer.key(*key).put("lost"),
            Output::List(fields) => writer
                .key(*key)
                .put("list")
                .set_of(fields.iter().flatten(), |writer, field| writer.put(*field as u8)),
        })
    }
}
