//! What the overlay shows, and of whom.

use ai_core::AgentId;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A part of the overlay. Its number is the digit that toggles it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DebugCategory {
    /// Where each agent is, what it is running, and how that is getting on.
    Agent = 1,
    /// The rows of [`DebugSection::Doing`](crate::DebugSection::Doing).
    Doing,
    /// The rows of [`DebugSection::Why`](crate::DebugSection::Why).
    Why,
    /// The keys and beliefs.
    Data,
    /// What is perceived, with a line to each.
    Senses,
    /// The sight cone with both its radii, proximity spheres, claims, and the selected agent's candidates.
    Shapes,
    /// What the diagnosis has found.
    Findings,
    /// The game's own; see [`OverlaySystem::set_game_category`](crate::OverlaySystem::set_game_category).
    Game8,
    /// Likewise.
    Game9,
}

impl DebugCategory {
    /// By digit.
    pub const ALL: &[Self] = &[
        Self::Agent,
        Self::Doing,
        Self::Why,
        Self::Data,
        Self::Senses,
        Self::Shapes,
        Self::Findings,
        Self::Game8,
        Self::Game9,
    ];

    /// The category of a digit from 1 to 9.
    pub fn from_digit(digit: u32) -> Option<Self> {
        Self::ALL.get(digit.checked_sub(1)? as usize).copied()
    }

    /// From 1 to 9.
    pub const fn digit(self) -> u32 {
        self as u32
    }

    /// Its word in the legend.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Agent => "Agent",
            Self::Doing => "Doing",
            Self::Why => "Why",
            Self::Data => "Data",
            Self::Senses => "Senses",
            Self::Shapes => "Shapes",
            Self::Findings => "Findings",
            Self::Game8 | Self::Game9 => "Game",
        }
    }
}

bitflags::bitflags! {
    /// A set of categories. That of digit n is bit n − 1.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct DebugCategories: u32 {
        /// 1
        const AGENT = 1;
        /// 2
        const DOING = 1 << 1;
        /// 3
        const WHY = 1 << 2;
        /// 4
        const DATA = 1 << 3;
        /// 5
        const SENSES = 1 << 4;
        /// 6
        const SHAPES = 1 << 5;
        /// 7
        const FINDINGS = 1 << 6;
        /// 8
        const GAME_8 = 1 << 7;
        /// 9
        const GAME_9 = 1 << 8;
    }
}

impl From<DebugCategory> for DebugCategories {
    fn from(category: DebugCategory) -> Self {
        Self::from_bits_retain(1 << (category.digit() - 1))
    }
}

impl Serialize for DebugCategories {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.bits().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for DebugCategories {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        u32::deserialize(deserializer).map(Self::from_bits_truncate)
    }
}

/// How much the overlay shows. The default is little, since everything at once is unreadable.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct OverlayStyle {
    /// By default, Agent and Shapes.
    pub categories: DebugCategories,
    /// How far from the viewpoint, in metres. The default is 40.
    pub range: f32,
    /// How many agents, the selected one among them. The default is 16.
    pub max_agents: u32,
    /// How many rows of each category beside an agent; the live ones go first. The default is 6.
    pub label_rows: u32,
    /// The same on the screen, for the selected agent. The default is 40.
    pub screen_rows: u32,
}

impl Default for OverlayStyle {
    fn default() -> Self {
        let categories = DebugCategories::AGENT | DebugCategories::SHAPES;
        Self { categories, range: 40.0, max_agents: 16, label_rows: 6, screen_rows: 40 }
    }
}

/// One person's view through the overlay.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct GameplayDebugger {
    /// Where the camera or the player is, in the host's space.
    pub viewpoint: [f32; 3],
    /// It is shown wherever it is, with its rows on the screen.
    pub selected: Option<AgentId>,
    /// What is shown.
    pub style: OverlayStyle,
}

impl GameplayDebugger {
    /// Turns a digit's category on or off. Returns whether there is one: the digit is from 1 to 9.
    pub fn toggle(&mut self, digit: u32) -> bool {
        DebugCategory::from_digit(digit)
            .map(|category| self.style.categories.toggle(category.into()))
            .is_some()
    }

    /// Whether the category is on.
    pub fn shows(&self, category: DebugCategory) -> bool {
        self.style.categories.contains(category.into())
    }
}
