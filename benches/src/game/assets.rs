//! The squad's and the colony's assets as one library, and the names that the host needs of it.

use ai_core::{Key, KeyId, Library, Source};
use anyhow::{Context, Result};

macro_rules! scene_file {
    ($path:literal) => {
        ($path, include_str!(concat!("../../../crates/ai-sandbox/scenes/", $path)))
    };
}

const FILES: [(&str, &str); 4] = [
    scene_file!("squad/soldier.yaml"),
    scene_file!("squad/combat.yaml"),
    scene_file!("colony/colonist.yaml"),
    scene_file!("colony/work.yaml"),
];

/// Whose the lists of covers, beds, logs and posts are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lists {
    /// Each yard and colony lists its own props, so an agent has as many candidates in a game of any size.
    OfEachGroup,
    /// One list has the props of all, so candidates grow with the game.
    OfTheWorld,
}

/// A scene has one yard or colony, whose places are keys of the world. The game has many, so there they are keys of a
/// group. No brain is changed.
pub(super) fn load(lists: Lists) -> Result<Library> {
    let mut files = FILES.map(|(name, text)| (name, text.to_owned()));
    let mut edit = |old: &str, new: &str| {
        let (_, text) = files.iter_mut().find(|(_, text)| text.contains(old)).context(old.to_owned())?;
        *text = text.replacen(old, new, 1);
        anyhow::Ok(())
    };
    let places = ["canteen: { type: vec3", "woodpile: { type: vec3", "store: { type: vec3"];
    let workshop = ["wood_in_pile: { type: int", "benches: { type: list"];
    let props = ["covers: { type: list", "beds: { type: list", "logs: { type: list", "posts: { type: list"];
    for key in places.iter().chain(&workshop).chain(props.iter().filter(|_| lists == Lists::OfEachGroup)) {
        edit(&format!("{key}, scope: world"), &format!("{key}, scope: group"))?;
    }
    edit("{ capacity: wood_in_pile }", "{ capacity: wood_in_pile, scope: group }")?;
    // Both scenes declare it.
    edit("  walk: { to: vec3 }\n", "")?;
    Ok(Library::load(&files.map(|(name, text)| Source::new(name, text)))?)
}

/// The keys that the host writes while the game runs.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    /// Hunger, fatigue and loneliness.
    pub needs: [Key<f32>; 3],
    pub hour: KeyId,
    pub logs: KeyId,
    pub wood_in_pile: KeyId,
    pub wood: KeyId,
    pub planks: KeyId,
    pub has_chair: KeyId,
    pub in_cover: KeyId,
    pub bursts: KeyId,
}

impl Keys {
    pub fn of(library: &Library) -> Result<Self> {
        Ok(Self {
            needs: [library.key("hunger")?, library.key("fatigue")?, library.key("loneliness")?],
            hour: library.key_id("hour")?,
            logs: library.key_id("logs")?,
            wood_in_pile: library.key_id("wood_in_pile")?,
            wood: library.key_id("wood")?,
            planks: library.key_id("planks")?,
            has_chair: library.key_id("has_chair")?,
            in_cover: library.key_id("in_cover")?,
            bursts: library.key_id("bursts")?,
        })
    }
}

/// The library's actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deed {
    Walk,
    Run,
    Stare,
    LookAround,
    CallAllies,
    Stagger,
    TakeCover,
    Duck,
    Reload,
    Aim,
    Shoot,
    Suppress,
    PullPin,
    ThrowGrenade,
    Eat,
    Sleep,
    Loaf,
    Approach,
    Chat,
    Listen,
    PickUp,
    Stack,
    TakeWood,
    Saw,
    Assemble,
    Deliver,
    StandWatch,
}

/// An action, as the scenes play it.
#[derive(Clone, Copy)]
pub(super) struct Action {
    pub deed: Deed,
    /// How long it takes once the agent is where it must be.
    pub seconds: f32,
}

pub(super) fn action_named(name: &str) -> Result<Action> {
    const FOREVER: f32 = f32::INFINITY;
    let (deed, seconds) = match name {
        "walk" => (Deed::Walk, 0.0),
        "run" => (Deed::Run, 0.0),
        "stare" => (Deed::Stare, FOREVER),
        "look_around" => (Deed::LookAround, 4.0),
        "call_allies" => (Deed::CallAllies, 1.0),
        "stagger" => (Deed::Stagger, 1.0),
        "take_cover" => (Deed::TakeCover, 0.0),
        "duck" => (Deed::Duck, FOREVER),
        "reload" => (Deed::Reload, 1.5),
        "aim" => (Deed::Aim, 0.5),
        "shoot" => (Deed::Shoot, 1.5),
        "suppress" => (Deed::Suppress, 1.5),
        "pull_pin" => (Deed::PullPin, 0.5),
        "throw_grenade" => (Deed::ThrowGrenade, 2.0),
        "eat" => (Deed::Eat, 6.0),
        "sleep" => (Deed::Sleep, FOREVER),
        "loaf" => (Deed::Loaf, 10.0),
        "approach" => (Deed::Approach, 0.0),
        "chat" => (Deed::Chat, 6.5),
        "listen" => (Deed::Listen, FOREVER),
        "pick_up" => (Deed::PickUp, 1.0),
        "stack" => (Deed::Stack, 1.0),
        "take_wood" => (Deed::TakeWood, 1.0),
        "saw" => (Deed::Saw, 3.0),
        "assemble" => (Deed::Assemble, 5.0),
        "deliver" => (Deed::Deliver, 1.0),
        "stand_watch" => (Deed::StandWatch, 30.0),
        _ => anyhow::bail!("the game cannot play the action `{name}`"),
    };
    Ok(Action { deed, seconds })
}
