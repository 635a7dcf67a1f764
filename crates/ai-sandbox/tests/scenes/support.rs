use ai_core::{Ending, LoadError, Outcome, Source, Value};
use ai_sandbox::{EmbeddedScene, Sandbox, Scene};
use glam::Vec2;

pub const SUCCESS: Option<Ending> = Some(Ending::Finished(Outcome::Success));
pub const FAILURE: Option<Ending> = Some(Ending::Finished(Outcome::Failure));

/// One run of an action.
#[derive(Clone, Debug, PartialEq)]
pub struct Deed {
    pub agent: String,
    pub action: String,
    pub began: usize,
    /// The last tick, if it never ended.
    pub ended: usize,
    pub ending: Option<Ending>,
}

/// Everything that was done in a scene, with something noted after each tick.
pub struct Story<Note = ()> {
    pub deeds: Vec<Deed>,
    pub notes: Vec<Note>,
    pub sandbox: Sandbox,
}

impl Story {
    pub fn of(scene: Scene) -> Self {
        Story::noting(scene, |_| ())
    }
}

impl<Note> Story<Note> {
    pub fn noting(scene: Scene, mut note: impl FnMut(&Sandbox) -> Note) -> Self {
        let ticks = (scene.duration() / scene.dt()).round() as usize;
        let (mut sandbox, mut deeds, mut notes) =
            (Sandbox::new(scene).unwrap(), Vec::<Deed>::new(), Vec::new());
        for tick in 0..ticks {
            sandbox.tick().unwrap();
            for happening in sandbox.happenings() {
                let agent = sandbox.name(happening.entity).to_owned();
                let action = sandbox.world().library().action_name(happening.action).to_owned();
                if happening.ending.is_none() {
                    deeds.push(Deed { agent, action, began: tick, ended: ticks - 1, ending: None });
                } else {
                    let deed =
                        deeds.iter_mut().rfind(|deed| deed.agent == agent && deed.action == action).unwrap();
                    (deed.ended, deed.ending) = (tick, happening.ending);
                }
            }
            notes.push(note(&sandbox));
        }
        Self { deeds, notes, sandbox }
    }

    pub fn by(&self, agent: &str) -> Vec<&Deed> {
        self.deeds.iter().filter(|deed| deed.agent == agent).collect()
    }

    pub fn all<'a>(&'a self, action: &'a str) -> impl Iterator<Item = &'a Deed> {
        self.deeds.iter().filter(move |deed| deed.action == action)
    }

    /// The first time that the agent did these actions one after another.
    #[track_caller]
    pub fn find<const N: usize>(&self, agent: &str, actions: [&str; N]) -> [&Deed; N] {
        let deeds = self.by(agent);
        let found = deeds.windows(N).find(|deeds| deeds.iter().map(|deed| &deed.action).eq(actions));
        found.unwrap_or_else(|| panic!("no {actions:?} in {deeds:#?}")).try_into().unwrap()
    }
}

pub fn read(text: &str) -> Result<Scene, LoadError> {
    Scene::read(&Source::new("scene.yaml", text), "no such folder")
}

/// An embedded scene with some text replaced, which must be there.
pub fn edited(scene: EmbeddedScene, edits: &[(&str, &str)]) -> Scene {
    for (old, _) in edits {
        assert!(scene.files().iter().any(|(_, text)| text.contains(old)), "no `{old}`");
    }
    let edit =
        |_: &str, text: &str| edits.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
    scene.load_edited(edit).unwrap()
}

pub fn position(sandbox: &Sandbox, name: &str) -> Vec2 {
    sandbox.position(name).unwrap().into()
}

pub fn key(sandbox: &Sandbox, agent: &str, key: &str) -> Value {
    let world = sandbox.world();
    let agent = world.agent_of(sandbox.entity(agent).unwrap()).unwrap();
    world.get_value(agent, world.library().key_id(key).unwrap()).unwrap()
}
