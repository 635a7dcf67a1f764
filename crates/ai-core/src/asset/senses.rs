use super::Expression;
use super::definition::texts;
use super::named::Named;

authored! {
    /// One name, or a list of them.
    #[serde(untagged)]
    pub(super) enum Names {
        One(String),
        Many(Vec<String>),
    }

    /// One band, or a list of them.
    #[serde(untagged)]
    enum Bands {
        One(Band),
        Many(Vec<Band>),
    }
}

/// A [`definition!`] with a setter for each field under `set` and `lists`, documented as the field is.
macro_rules! settable {
    (
        $(#[$attribute:meta])*
        $name:ident {
            $(required { $($required:tt)* })?
            set { $($(#[doc = $doc:literal])* $field:ident: $given:ty => $stored:ty,)* }
            lists { $($(#[doc = $list_doc:literal])* $list:ident,)* }
            $(other { $($other:tt)* })?
        }
    ) => {
        definition! {
            $(#[$attribute])*
            pub struct $name {
                $(required { $($required)* })?
                optional {
                    $($(#[doc = $doc])* $field: Option<$stored>,)*
                    $($(#[doc = $list_doc])* $list: Option<Names>,)*
                    $($($other)*)?
                }
            }
        }

        impl $name {
            $(
                $(#[doc = $doc])*
                pub fn $field(mut self, $field: $given) -> Self {
                    self.$field = Some($field.into());
                    self
                }
            )*
            $(
                $(#[doc = $list_doc])*
                pub fn $list(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
                    self.$list = Some(Names::Many(texts(names)));
                    self
                }
            )*
        }
    };
}

settable! {
    /// How one team regards the others. It is friendly to itself and neutral to the rest unless it says so.
    #[derive(Default)]
    Team {
        set {}
        lists {
            /// The teams that it counts as friends.
            friendly,
            /// The teams that it counts as neither. Only its own needs saying.
            neutral,
            /// The teams that it counts as enemies.
            hostile,
        }
    }
}

settable! {
    /// A profile of senses, which the host gives to agents.
    #[derive(Default)]
    Senses {
        set {
            /// Sees within a cone.
            sight: Sight => Sight,
            /// Hears noises.
            hearing: Hearing => Hearing,
            /// Knows who hurt it.
            damage: DamageSense => DamageSense,
            /// Is told what allies sense.
            team: TeamSense => TeamSense,
            /// Seconds between sensings, for senses that do not say. Default 0.2; 0 is each tick.
            every: f64 => f64,
            /// Seconds for which a lost target is remembered, for senses that do not say. Default 5.
            memory: f64 => f64,
            /// How many targets the agent holds. Default 16.
            capacity: u32 => u32,
        }
        lists {
            /// The attitudes and teams that are sensed, for senses that do not say. Default all.
            detect,
        }
        other {
            /// Spheres round the agent, by name.
            proximity: Named<Sphere>,
            /// Slower rates, far from every focus point.
            far: Option<Bands>,
            /// The keys that the senses write, in named groups that each choose one target.
            bind: Named<Binding>,
        }
    }
}

definition! {
    struct Band {
        required {
            /// Metres from the nearest focus point.
            beyond: f64,
            /// The fewest seconds between sensings there.
            every: f64,
        }
        optional {}
    }
}

settable! {
    /// A cone along the agent's facing.
    Sight {
        required {
            /// Metres within which a target is gained.
            radius: Expression,
        }
        set {
            /// Metres within which a target is kept. Default 1.1 times `radius`.
            lose_radius: f64 => Expression,
            /// Degrees from one edge of the cone to the other. Default 120.
            full_angle: f64 => Expression,
            /// Whether the host is asked if anything is in the way. Default true.
            line_of_sight: bool => bool,
            /// Seconds for which a sight query stays open. Default 2.
            timeout: f64 => f64,
            /// Seconds between sensings. Default the profile's.
            every: f64 => f64,
            /// Seconds for which a lost target is remembered. Default the profile's.
            memory: f64 => f64,
        }
        lists {
            /// The attitudes and teams that are seen. Default the profile's.
            detect,
        }
    }
}

settable! {
    /// Senses all that is near, through walls and whether visible or not.
    Sphere {
        required {
            /// Metres within which a target is gained.
            radius: Expression,
        }
        set {
            /// Metres within which a target is kept. Default 1.1 times `radius`.
            lose_radius: f64 => Expression,
            /// Seconds between sensings. Default the profile's.
            every: f64 => f64,
            /// Seconds for which a lost target is remembered. Default 0.
            memory: f64 => f64,
        }
        lists {
            /// The attitudes and teams that are sensed. Default the profile's.
            detect,
        }
    }
}

settable! {
    /// Hears the noises that the host makes.
    #[derive(Default)]
    Hearing {
        set {
            /// Metres beyond which nothing is heard. Default no limit but each noise's range.
            radius: f64 => Expression,
            /// The least loudness that is heard, after fading with distance. Default 0.
            threshold: f64 => Expression,
            /// What is left of a noise that the host says is blocked, from 0 to 1. Default 1, which asks nothing.
            through_walls: f64 => f64,
            /// Seconds after which a noise whose query has no answer counts as blocked. Default 2.
            timeout: f64 => f64,
            /// Seconds for which a noise is remembered. Default the profile's.
            memory: f64 => f64,
        }
        lists {
            /// The attitudes and teams that are heard. Default the profile's.
            detect,
        }
    }
}

settable! {
    /// Feels the damage that the host deals.
    #[derive(Default)]
    DamageSense {
        set {
            /// Seconds for which an attacker is remembered. Default the profile's.
            memory: f64 => f64,
        }
        lists {
            /// The attitudes and teams whose damage is felt. Default the profile's.
            detect,
        }
    }
}

settable! {
    /// Is told what allies sense themselves.
    TeamSense {
        required {
            /// Metres within which an ally is heard from.
            radius: Expression,
        }
        set {
            /// Seconds between reports. Default the profile's.
            every: f64 => f64,
            /// Seconds for which a report is remembered. Default the profile's.
            memory: f64 => f64,
        }
        lists {
            /// The attitudes and teams of the targets that it wants to hear of. Default the profile's.
            detect,
        }
    }
}

settable! {
    /// Chooses one of the perceived targets, and writes keys.
    #[derive(Default)]
    Binding {
        set {
            /// Whether targets that are only remembered count. Default true.
            remembered: bool => bool,
            /// Scores each target, which it reads as `candidate`. Without it the nearest is chosen.
            best: impl Into<Expression> => Expression,
            /// By how much a rival must beat the chosen target. Default 0.5 metres, or 0.1 with `best`.
            margin: f64 => f64,
            /// An `entity` key for the chosen target.
            target: impl Into<String> => String,
            /// A `vec3` key for its last known position.
            position: impl Into<String> => String,
            /// A `bool` key for whether the agent sees it now.
            visible: impl Into<String> => String,
            /// A `bool` key for whether it is sensed now, and not only remembered.
            sensed: impl Into<String> => String,
            /// A `bool` key for whether it is an enemy.
            hostile: impl Into<String> => String,
            /// A `bool` key for whether it is a friend.
            friendly: impl Into<String> => String,
            /// A `float` key for the seconds since it was lost, heard or felt.
            age: impl Into<String> => String,
            /// A `float` key for the metres to its last known position.
            distance: impl Into<String> => String,
            /// A `float` key for its noise's loudness, its damage, or else 1.
            strength: impl Into<String> => String,
            /// A `float` key for the damage that it is remembered to have done.
            damage: impl Into<String> => String,
            /// An `int` key for the number of targets.
            count: impl Into<String> => String,
            /// A `trigger` that fires when a target begins to be sensed, and at each noise and hit.
            gained: impl Into<String> => String,
            /// A `trigger` that fires when a target stops being sensed.
            lost: impl Into<String> => String,
            /// A `list` key for all of the targets.
            list: impl Into<String> => String,
        }
        lists {
            /// The senses that count: `sight`, `hearing`, `damage`, `team`, `proximity` or a sphere. Default all.
            from,
            /// The attitudes and teams that count. Default all that are sensed.
            detect,
        }
        other {
            /// Only the targets for which it is true count. It reads each as `candidate`.
            #[serde(rename = "if")]
            only_if: Option<Expression>,
        }
    }
}

impl Senses {
    builders! {
        /// Adds a sphere.
        fn proximity(name: impl Into<String>, sphere: Sphere) { proximity.add(name, sphere) }
        /// Adds a binding.
        fn bind(name: impl Into<String>, binding: Binding) { bind.add(name, binding) }
    }

    /// More than `beyond` metres from every focus point, senses at most once in `every` seconds.
    pub fn far(mut self, beyond: f64, every: f64) -> Self {
        let mut bands = match self.far {
            Some(Bands::Many(bands)) => bands,
            Some(Bands::One(band)) => vec![band],
            None => Vec::new(),
        };
        bands.push(Band::with_required(beyond, every));
        self.far = Some(Bands::Many(bands));
        self
    }
}

impl Binding {
    builders! {
        /// `if`: only the targets for which it is true count. It reads each as `candidate`.
        fn only_if(condition: impl Into<Expression>) { only_if = Some(condition.into()) }
    }
}

/// For each setter that takes a number, a twin that takes an expression.
macro_rules! expression_setters {
    ($($name:ident { $($setter:ident => $field:ident),* })*) => {$(
        impl $name {$(
            #[doc = concat!("As [`Self::", stringify!($field), "`], from an expression over the agent's keys.")]
            pub fn $setter(mut self, $field: impl Into<Expression>) -> Self {
                self.$field = Some($field.into());
                self
            }
        )*}
    )*};
}

expression_setters! {
    Sight { lose_radius_from => lose_radius, full_angle_from => full_angle }
    Sphere { lose_radius_from => lose_radius }
    Hearing { radius_from => radius, threshold_from => threshold }
}

macro_rules! new_methods {
    ($($name:ident($($radius:ident)?) $doc:literal,)*) => {$(
        impl $name {
            #[doc = $doc]
            pub fn new($($radius: f64)?) -> Self {
                Self::with_required($($radius.into())?)
            }
            $(
                /// As [`Self::new`], from an expression over the agent's keys.
                pub fn new_from($radius: impl Into<Expression>) -> Self {
                    Self::with_required($radius.into())
                }
            )?
        }
    )*};
}

new_methods! {
    Team() "A team that is friendly to itself and neutral to the rest.",
    Senses() "A profile with no sense yet.",
    Sight(radius) "Sees to that many metres.",
    Sphere(radius) "Senses to that many metres.",
    Hearing() "Hears every noise within that noise's range.",
    DamageSense() "Feels all damage.",
    TeamSense(radius) "Hears from allies within that many metres.",
    Binding() "A binding that writes no key yet.",
}
