//! Teams and sense profiles. Every length is in metres.

use glam::Vec3;

use super::Formula;
use crate::expr::Scope;
use crate::value::limits::{MAX_SENSE_RADIUS, MAX_TEAMS};
use crate::value::{Candidate, KeyId, Micros, TeamId, Value, ValueType};

/// One bit for each team, by its index. The last stands for entities on no team.
pub(crate) type TeamSet = u64;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SenseRules {
    pub teams: Vec<Team>,
    pub profiles: Vec<SenseProfile>,
}

impl SenseRules {
    /// With repeats.
    pub fn bound_keys(&self) -> impl Iterator<Item = KeyId> {
        self.profiles.iter().flat_map(SenseProfile::bound_keys)
    }

    pub const NO_TEAM: u8 = MAX_TEAMS as u8;

    pub fn team_index(team: Option<TeamId>) -> u8 {
        team.map_or(Self::NO_TEAM, |team| team.index().min(MAX_TEAMS) as u8)
    }

    /// An entity on no team is neutral to all.
    #[inline]
    pub fn attitudes(&self, team: u8) -> Attitudes {
        self.teams.get(usize::from(team)).map_or(Attitudes::default(), |team| team.attitudes)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Team {
    pub name: String,
    pub attitudes: Attitudes,
    /// See [`super::Key::retired`].
    pub retired: bool,
}

/// How one team regards the others. Those in neither set are neutral.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Attitudes {
    pub friendly: TeamSet,
    pub hostile: TeamSet,
}

#[inline]
pub(crate) fn includes(teams: TeamSet, team: u8) -> bool {
    teams >> team & 1 != 0
}

/// A `detect` list: whom a sense or a binding takes notice of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Detect {
    pub friendly: bool,
    pub neutral: bool,
    pub hostile: bool,
    pub named: TeamSet,
}

impl Detect {
    pub const ALL: Self = Self { friendly: true, neutral: true, hostile: true, named: 0 };

    #[inline]
    pub fn teams(self, attitudes: Attitudes) -> TeamSet {
        let only_if = |wanted: bool, teams: TeamSet| if wanted { teams } else { 0 };
        self.named
            | only_if(self.friendly, attitudes.friendly)
            | only_if(self.hostile, attitudes.hostile)
            | only_if(self.neutral, !(attitudes.friendly | attitudes.hostile))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SenseProfile {
    pub name: String,
    /// Sight, spheres, team, damage, hearing: of two equally fresh reports, the earlier sense's is believed.
    pub senses: Vec<Sense>,
    /// How many targets a listener holds.
    pub capacity: usize,
    pub far: Vec<FarBand>,
    pub bindings: Vec<Binding>,
    /// See [`super::Key::retired`].
    pub retired: bool,
}

impl SenseProfile {
    /// The keys that it writes.
    pub fn bound_keys(&self) -> impl Iterator<Item = KeyId> {
        self.bindings.iter().flat_map(|binding| &binding.outputs).map(|(key, _)| *key)
    }
}

/// Farther than `beyond` from every focus point, nothing is sensed more often than `every`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FarBand {
    pub beyond: f32,
    pub every: Micros,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sense {
    /// `sight`, `hearing`, `damage`, `team`, or a sphere's own name.
    pub name: String,
    /// Where there is a formula this has the field's default, or zero if it has none.
    pub method: SenseMethod,
    pub formulas: Option<Box<SenseFormulas>>,
    pub detect: Detect,
    pub memory: Micros,
    /// Zero is every step. Noises and damage arrive at once, and this only refreshes their bindings.
    pub every: Micros,
}

impl Sense {
    /// The method as the agent's keys have it now.
    #[inline(always)]
    pub fn method_in(&self, keys: &impl Scope) -> SenseMethod {
        self.formulas.as_ref().map_or(self.method, |formulas| formulas.apply(self.method, keys))
    }
}

/// Those of a sense's numbers that are expressions.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SenseFormulas {
    pub radius: Option<Formula>,
    pub lose_radius: Option<Formula>,
    pub full_angle: Option<Formula>,
    pub threshold: Option<Formula>,
}

impl SenseFormulas {
    /// Each value is held to its field's range, and one that is unset leaves the number that `method` has.
    #[inline(never)]
    pub fn apply(&self, method: SenseMethod, keys: &impl Scope) -> SenseMethod {
        let read = |formula: &Option<Formula>, most: f32| {
            let number = formula.as_ref()?.expr.number(keys) as f32;
            (!number.is_nan()).then(|| number.clamp(0.0, most) + 0.0)
        };
        let radius_or = |written: f32| read(&self.radius, MAX_SENSE_RADIUS).unwrap_or(written);
        let reach_or = |written: Reach| {
            let kept = Some(written.lose_radius).filter(|&metres| metres > 0.0);
            let (radius, kept) =
                (radius_or(written.radius), read(&self.lose_radius, MAX_SENSE_RADIUS).or(kept));
            Reach::new(radius, kept.filter(|_| radius > 0.0))
        };
        match method {
            SenseMethod::Sight { reach, cone, line_of_sight } => SenseMethod::Sight {
                reach: reach_or(reach),
                cone: read(&self.full_angle, Cone::WIDEST).map_or(cone, Cone::new),
                line_of_sight,
            },
            SenseMethod::Proximity(reach) => SenseMethod::Proximity(reach_or(reach)),
            SenseMethod::Team { radius } => SenseMethod::Team { radius: radius_or(radius) },
            SenseMethod::Damage => method,
            SenseMethod::Hearing { radius, threshold, walls } => SenseMethod::Hearing {
                radius: radius_or(radius),
                threshold: read(&self.threshold, f32::MAX).unwrap_or(threshold),
                walls,
            },
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SenseMethod {
    /// `line_of_sight` is how long a query stays open, if the host is asked at all.
    Sight {
        reach: Reach,
        cone: Cone,
        line_of_sight: Option<Micros>,
    },
    Proximity(Reach),
    Team {
        radius: f32,
    },
    Damage,
    Hearing {
        radius: f32,
        threshold: f32,
        walls: Option<Walls>,
    },
}

/// How hearing asks the host what lies between a listener and a noise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Walls {
    /// What is left of a blocked noise: less than one.
    pub share: f32,
    /// How long a noise waits for its answer.
    pub timeout: Micros,
}

impl SenseMethod {
    /// Whether the host must confirm a line of sight to each target.
    #[inline]
    pub fn asks_host(&self) -> bool {
        matches!(self, Self::Sight { line_of_sight: Some(_), .. })
    }

    #[inline]
    pub fn walls(&self) -> Option<Walls> {
        if let Self::Hearing { walls, .. } = *self { walls } else { None }
    }

    /// Whether a formula has left it no radius or no angle. It then senses nothing, even at no distance.
    pub fn is_off(&self) -> bool {
        match *self {
            Self::Sight { reach, cone, .. } => reach.radius == 0.0 || cone.full_angle == 0.0,
            Self::Proximity(Reach { radius, .. }) | Self::Team { radius } | Self::Hearing { radius, .. } => {
                radius == 0.0
            }
            Self::Damage => false,
        }
    }

    /// Whether the sense reports noises or hits, which go straight to memory, and never holds a target.
    #[inline]
    pub fn is_momentary(&self) -> bool {
        matches!(self, Self::Damage | Self::Hearing { .. })
    }
}

/// A target is gained within `radius` and kept within `lose_radius`, which is no smaller.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reach {
    pub radius: f32,
    pub lose_radius: f32,
}

impl Reach {
    pub fn new(radius: f32, lose_radius: Option<f32>) -> Self {
        Self { radius, lose_radius: lose_radius.unwrap_or((f64::from(radius) * 1.1) as f32).max(radius) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cone {
    /// From edge to edge, in degrees.
    pub full_angle: f32,
    /// The cosine of the half angle times its magnitude, which compares with no square root.
    pub signed_square: f32,
    /// Of the half angle.
    cosine: f32,
    sine: f32,
}

impl Cone {
    /// In degrees.
    pub const WIDEST: f32 = 360.0;

    pub fn new(full_angle: f32) -> Self {
        // The slack keeps a target exactly on the edge inside, however the scene is turned or scaled.
        let cosine = libm::cos(f64::from(full_angle).to_radians() / 2.0) - 1e-6;
        let sine = (1.0 - cosine * cosine).max(0.0).sqrt() as f32;
        Self { full_angle, signed_square: (cosine * cosine.abs()) as f32, cosine: cosine as f32, sine }
    }

    /// How far a cone of length one reaches along each axis, with room for rounding.
    #[inline]
    pub fn extent(self, facing: Vec3) -> Vec3 {
        facing.map(|along| {
            let aside = (1.0 - along * along).abs().sqrt();
            let rim = along * self.cosine + aside * self.sine;
            let reach = std::hint::select_unpredictable(along >= self.cosine, 1.0, rim);
            reach.max(0.0) + 0.01
        })
    }
}

/// Picks among the perceived targets and writes agent-scoped keys.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Binding {
    pub name: String,
    /// One bit for each of the profile's senses.
    pub from: u16,
    pub detect: Detect,
    /// Targets that are only remembered count too.
    pub remembered: bool,
    /// Its `if`. Any `Item` in it is the target being judged, with the fields of [`TargetField::ALL`].
    pub condition: Option<Formula>,
    /// Reads its target as `condition` does. `None` picks the nearest.
    pub best: Option<Formula>,
    /// By how much a rival must beat the chosen target, in metres or in `best`'s own units.
    pub margin: f32,
    pub outputs: Vec<(KeyId, Output)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Output {
    Target,
    Position,
    Field(TargetField),
    Count,
    Gained,
    Lost,
    /// What fills each of the list's fields that is no gap.
    List(Vec<Option<TargetField>>),
}

/// What is known of a perceived target besides its id and position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TargetField {
    Visible,
    Sensed,
    Hostile,
    Friendly,
    Age,
    Distance,
    Strength,
    Damage,
}

impl TargetField {
    /// In the order of the variants.
    pub const ALL: [(&str, Self); Candidate::MAX_FIELDS] = [
        ("visible", Self::Visible),
        ("sensed", Self::Sensed),
        ("hostile", Self::Hostile),
        ("friendly", Self::Friendly),
        ("age", Self::Age),
        ("distance", Self::Distance),
        ("strength", Self::Strength),
        ("damage", Self::Damage),
    ];

    pub fn kind(self) -> ValueType {
        match self {
            Self::Visible | Self::Sensed | Self::Hostile | Self::Friendly => ValueType::Bool,
            Self::Age | Self::Distance | Self::Strength | Self::Damage => ValueType::Float,
        }
    }

    /// With no target a `bool` is false and a number unset.
    pub fn value(self, target: Option<&Candidate>) -> Value {
        let number = target.map(|target| target.fields[self as usize]);
        match self.kind() {
            ValueType::Bool => Value::Bool(number.is_some_and(|number| number != 0.0)),
            _ => number.into(),
        }
    }
}

/// Whether a bound key of that type is unset while its binding has no target.
pub(crate) fn is_unset_without_target(kind: ValueType) -> bool {
    !matches!(kind, ValueType::Bool | ValueType::Int | ValueType::Trigger)
}
