use ai_core::{LoadError, Source};

use super::Scene;

/// A scene that is built into the crate, with its assets.
#[derive(Clone, Copy, Debug)]
pub struct EmbeddedScene {
    name: &'static str,
    files: &'static [(&'static str, &'static str)],
}

macro_rules! embed {
    ($name:literal: $($file:literal),*) => {
        EmbeddedScene {
            name: $name,
            files: &[$(($file, include_str!(concat!("../../scenes/", $name, "/", $file)))),*],
        }
    };
}

impl EmbeddedScene {
    /// One guard and a thief, with a script that tests the guard: something to start from.
    pub const STARTER: Self = embed!("starter": "scene.yaml", "guard.yaml", "guard.test.yaml");
    /// One GOAP agent that eats, rests, and attacks a player who comes near.
    pub const CACTUS: Self = embed!("cactus": "scene.yaml", "cactus.yaml");
    /// Guards and villagers on all three planners, and a miller who is mis-tuned.
    pub const VILLAGE: Self =
        embed!("village": "scene.yaml", "common.yaml", "guards.yaml", "villagers.yaml", "miller.yaml");
    /// Six soldiers who call each other, take cover, and attack by turns.
    pub const SQUAD: Self = embed!("squad": "scene.yaml", "soldier.yaml", "combat.yaml");
    /// Two hundred colonists who share beds, logs and benches, and talk in pairs.
    pub const COLONY: Self = embed!("colony": "scene.yaml", "colonist.yaml", "work.yaml");
    /// A boss with three phases and an enrage timer.
    pub const BOSS: Self = embed!("boss": "scene.yaml", "boss.yaml");
    /// Every one.
    pub const ALL: &[Self] =
        &[Self::STARTER, Self::CACTUS, Self::VILLAGE, Self::SQUAD, Self::COLONY, Self::BOSS];

    /// The one of that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|scene| scene.name == name)
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The name and text of each of its files. The first is the scene.
    pub fn files(self) -> &'static [(&'static str, &'static str)] {
        self.files
    }

    /// Loads it.
    pub fn load(self) -> Result<Scene, LoadError> {
        self.load_edited(|_, text| text.to_owned())
    }

    /// Loads a variant of it. `edit` is given the name and text of each file, and returns the text to use.
    pub fn load_edited(self, edit: impl Fn(&str, &str) -> String) -> Result<Scene, LoadError> {
        let open = |name: &str| {
            let text = self.files.iter().find(|(file, _)| *file == name).map_or("", |(_, text)| text);
            Source::new(name, edit(name, text))
        };
        Scene::read_with(&open(self.files[0].0), |name| Ok(open(name)))
    }
}
