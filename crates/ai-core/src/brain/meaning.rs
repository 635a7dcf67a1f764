//! Digests of what a library means: the same however it is spelled, and whatever numbers its names have.
//!
//! Saves hold them. Each type is taken apart in full, so that a new field has to be added here or found to be idle.

use super::Compiled;
use crate::check::{node_digest, service_digests, transition_digests};
use crate::model::{
    Attitudes, Binding, Detect, Digest, FarBand, Key, Model, Node, Output, Reach, Sense, SenseFormulas,
    SenseMethod, SenseProfile, TeamSet, Walls, children, in_any_order,
};
use crate::value::{BrainId, NodeId, digest, mix, ones};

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
    /// Of each transition under its `from_any`, and under its `go`.
    pub transitions: [Vec<u64>; 2],
}

impl BrainMeaning {
    pub(super) fn of(model: &Model, brain: BrainId) -> Self {
        let nodes = model.nodes(brain);
        let meaning = |(id, node): (u32, &Node)| NodeMeaning {
            digest: node_digest(model, node, children(nodes, NodeId(id)).count()),
            services: service_digests(model, node),
            transitions: transition_digests(model, nodes, NodeId(id)),
        };
        let nodes: Vec<_> = (0..).zip(nodes).map(meaning).collect();
        Self { digest: nodes.iter().map(|node| node.digest).fold(0, mix), nodes }
    }
}

/// Of the teams and the sense profiles.
pub(super) fn of_senses(model: &Model) -> u64 {
    let teams = model.senses.teams.iter().filter(|team| !team.retired).map(|team| {
        let Attitudes { friendly, hostile } = team.attitudes;
        Digest::of(model, |writer| writer.put(&team.name).teams(friendly).teams(hostile))
    });
    let profiles = model.senses.profiles.iter().filter(|profile| !profile.retired);
    in_any_order(teams.chain(profiles.map(|profile| Digest::of(model, |writer| writer.profile(profile)))))
}

pub(crate) fn key_digest(model: &Model, key: &Key) -> u64 {
    Digest::of(model, |writer| writer.declared_key(key).default(key))
}

impl Compiled {
    /// Of the senses and of some brains, which is all that decides what the agents that run those do.
    pub(crate) fn meaning_with(&self, brains: impl Iterator<Item = BrainId>) -> u64 {
        let brain =
            |id: BrainId| digest(self.meaning(id).digest, self.model.brains[id.index()].name.as_bytes());
        mix(self.meaning_of_senses(), in_any_order(brains.map(brain)))
    }
}

impl Digest<'_> {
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

    fn sense(&mut self, Sense { name, method, formulas, detect, memory, every }: &Sense) -> &mut Self {
        self.put((name, memory, every)).detect(*detect);
        if let Some(SenseFormulas { radius, lose_radius, full_angle, threshold }) = formulas.as_deref() {
            for formula in [radius, lose_radius, full_angle, threshold] {
                self.put("formula").each(formula, Self::formula);
            }
        }
        match method {
            SenseMethod::Sight { reach: Reach { radius, lose_radius }, cone, line_of_sight } => {
                self.put(("sight", radius, lose_radius, cone.full_angle, line_of_sight))
            }
            SenseMethod::Proximity(Reach { radius, lose_radius }) => {
                self.put(("proximity", radius, lose_radius))
            }
            SenseMethod::Team { radius } => self.put(("team", radius)),
            SenseMethod::Damage => self.put("damage"),
            SenseMethod::Hearing { radius, threshold, walls: None } => {
                self.put(("hearing", radius, threshold))
            }
            SenseMethod::Hearing { radius, threshold, walls: Some(Walls { share, timeout }) } => {
                self.put(("hearing through walls", radius, threshold, share, timeout))
            }
        }
    }

    fn binding(&mut self, binding: &Binding) -> &mut Self {
        let Binding { name, from, detect, remembered, condition, best, margin, outputs } = binding;
        self.put((name, from, remembered, margin)).detect(*detect).each(best, Self::formula);
        if let Some(condition) = condition {
            self.put("if").formula(condition);
        }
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
