//! A host that calls whatever the input says, and keeps track of what the header lets it point to.

use std::any::Any;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use arbitrary::{Arbitrary, Unstructured};

use crate::draw::ASSETS;
use crate::read::{Read, Seen};
use crate::wily::{self, WilySource, WilyText};

/// After one of these, a world's library and its report of the last such call are gone.
const CHANGEOVERS: [&str; 4] = [
    "wily_world_restore",
    "wily_world_restore_checkpoint",
    "wily_world_reload",
    "wily_world_create_from_save",
];

/// Calls that succeed only in this order, which chance would seldom find.
const ERRANDS: [&str; 14] = [
    "planner_create situation_create objective_create_for_goal situation_set planner_plan",
    "planner_create situation_create objective_create_for_facts situation_assume situation_set_list planner_plan",
    "recorder_start_ring world_step world_step recorder_dump diagnosis_create diagnosis_get_findings",
    "world_save world_step world_restore",
    "world_save world_create_from_save",
    "checkpoint_create world_take_checkpoint world_step world_rewind checkpoint_save world_restore",
    "checkpoint_create world_step world_take_checkpoint world_step world_restore_checkpoint",
    "library_load world_reload",
    "world_step world_take_queries query_answer_key query_answer_sight",
    "breakpoint_set world_step breakpoint_get_all",
    "world_step world_take_queries world_get_questions query_answer_key query_answer_key world_settle",
    "world_step world_take_queries world_save world_restore world_get_restored_questions query_answer_key",
    "candidate_put candidate_set_field candidate_move key_copy_list_fields candidate_remove",
    "entity_claim world_step entity_seize world_get_holders entity_release world_get_holdings",
];

struct Owner {
    kind: &'static str,
    pointer: *mut c_void,
    /// Who frees it, unless the host does. Null for a library that outlives the run.
    lender: Option<*mut c_void>,
}

/// What a call returned. It is valid until that call is next made on its owner, or the owner is destroyed.
struct View {
    owner: *mut c_void,
    call: &'static str,
    read: Box<dyn Fn(&mut Seen)>,
}

pub struct Caller<'a> {
    pub input: Unstructured<'a>,
    pub seen: Seen,
    /// Of the bytes last drawn.
    pub length: usize,
    owners: Vec<Owner>,
    views: Vec<View>,
    /// Whether to make sure that failing calls change no world, which is slow.
    is_watchful: bool,
    call: Call,
}

/// The call under way.
#[derive(Default)]
struct Call {
    name: &'static str,
    /// Its first owner, or else the one that it made.
    subject: Option<*mut c_void>,
    /// Its world, with the state hash before it.
    watched: Option<(*mut c_void, u64)>,
    /// It is freed when the call returns, since Wily keeps no pointer that it is given.
    memory: Vec<Box<dyn Any>>,
}

thread_local! {
    /// Loading takes longer than most runs do.
    static LIBRARIES: [*mut c_void; 3] = std::array::from_fn(|place| load(ASSETS[place]));
}

fn text(text: &'static str) -> WilyText {
    WilyText { data: text.as_ptr().cast_mut(), length: text.len() }
}

fn load(asset: &'static str) -> *mut c_void {
    let (mut source, mut library) = (WilySource { name: text("asset"), text: text(asset) }, null_mut());
    // SAFETY: one source, and a place for the library.
    assert_eq!(unsafe { wily::wily_library_load(&raw mut source, 1, &raw mut library, null_mut()) }, 0);
    library
}

fn hash(world: *mut c_void) -> u64 {
    let mut hash = 0;
    // SAFETY: the world is one of the caller's owners.
    assert_eq!(unsafe { wily::wily_world_get_state_hash(world, &raw mut hash) }, 0);
    hash
}

impl<'a> Caller<'a> {
    /// It begins with a world of a few agents.
    pub fn new(mut input: Unstructured<'a>) -> Self {
        let switches = input.arbitrary::<u8>().unwrap_or_default();
        let library = LIBRARIES.with(|libraries| libraries[usize::from(switches % 3)]);
        let owners = vec![Owner { kind: "WilyLibrary", pointer: library, lender: Some(null_mut()) }];
        let (seen, length, views, call) = Default::default();
        let mut caller = Self { input, seen, length, owners, views, is_watchful: switches & 6 == 6, call };
        for name in ["wily_library_get_contents", "wily_world_create", "wily_group_from"] {
            caller.call_with(name, &[]);
        }
        caller.populate(library, if matches!(switches, 248 | 253) { 300 } else { 3 });
        caller
    }

    fn populate(&mut self, library: *mut c_void, agents: u64) {
        let (world, brains) = (self.owners[1].pointer, self.seen.ids["WilyBrain"].clone());
        let (mut teams, mut senses, mut agent) = ([0; 2], 0, 0);
        // SAFETY: both owners are alive, and each out parameter has a place. A name that is unknown gives zero.
        unsafe {
            for (team, names) in teams.iter_mut().zip([["guards", "town"], ["intruders", "raiders"]]) {
                _ = names
                    .into_iter()
                    .find(|name| wily::wily_library_find_team(library, text(name), team) == 0);
                team.read(&mut self.seen, "WilyTeam");
            }
            let mut names = ["watchman", "watchful", "nose"].into_iter();
            _ = names.find(|name| wily::wily_library_find_senses(library, text(name), &raw mut senses) == 0);
            senses.read(&mut self.seen, "WilySenses");
            for (entity, brain) in (0..agents).zip(brains.iter().step_by(2).cycle()) {
                assert_eq!(wily::wily_agent_spawn(world, *brain, entity, text(""), &raw mut agent), 0);
                assert_eq!(wily::wily_entity_set_team(world, entity, teams[entity as usize % 2]), 0);
                assert_eq!(wily::wily_agent_set_senses(world, agent, senses), 0);
                agent.read(&mut self.seen, "WilyAgent");
            }
        }
    }

    /// Makes that call, with arguments from the input.
    pub fn call(&mut self, name: &str) {
        let &(name, call) =
            wily::CALLS.iter().find(|(its, _)| *its == name).expect("wily.h has that function");
        self.call.name = name;
        call(self);
        self.call = Call::default();
    }

    fn call_with(&mut self, name: &str, input: &'a [u8]) {
        let rest = std::mem::replace(&mut self.input, Unstructured::new(input));
        self.call(name);
        self.input = rest;
    }

    /// The calls that a game makes most, so that worlds get somewhere.
    pub fn play_something(&mut self) {
        match self.any::<u8>() % 16 {
            0..3 => self.call("wily_entity_set_pose"),
            3..6 => self.call("wily_ticket_finish"),
            6 => self.read_views(),
            7..10 => self.pick(&ERRANDS).split(' ').for_each(|name| self.call(&format!("wily_{name}"))),
            _ => {
                for name in ["step", "take_commands", "take_queries", "get_questions"] {
                    self.call_with(&format!("wily_world_{name}"), &[]);
                }
            }
        }
    }

    /// Destroys every owner, the earliest first.
    pub fn finish(mut self) {
        self.read_views();
        while let Some(owner) = self.owners.iter().find(|owner| owner.lender.is_none()) {
            self.call_with(&format!("wily_{}_destroy", owner.kind["Wily".len()..].to_lowercase()), &[]);
        }
    }

    fn read_views(&mut self) {
        self.views.iter().for_each(|view| (view.read)(&mut Seen::default()));
    }

    pub fn any<T: Arbitrary<'a> + Default>(&mut self) -> T {
        self.input.arbitrary().unwrap_or_default()
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[usize::from(self.any::<u8>()) % items.len()]
    }

    /// Whether to make a mistake here.
    pub fn errs(&mut self) -> bool {
        self.any::<u8>() >= 250
    }

    /// A pointer to exactly those items for the length of the call, or null.
    pub fn lend<T: 'static>(&mut self, mut items: Vec<T>) -> *mut T {
        items.shrink_to_fit();
        let pointer = items.as_mut_ptr();
        self.call.memory.push(Box::new(items));
        if self.errs() { null_mut() } else { pointer }
    }

    /// Room that is full of rubbish, so that an out parameter that is left undefined points nowhere.
    pub fn room<T: Copy + 'static>(&mut self, count: usize) -> *mut T {
        let mut rubbish = MaybeUninit::<T>::uninit();
        // SAFETY: it writes one `T`'s bytes.
        unsafe { rubbish.as_mut_ptr().write_bytes(0xa5, 1) };
        self.lend(vec![rubbish; count]).cast()
    }

    pub fn out<T: Copy + 'static>(&mut self) -> *mut T {
        self.room(1)
    }

    fn choose(&mut self, is_eligible: impl Fn(&Owner) -> bool) -> *mut c_void {
        let eligible = self.owners.iter().filter(|owner| is_eligible(owner));
        let pointers: Vec<_> = eligible.map(|owner| owner.pointer).collect();
        if pointers.is_empty() || self.errs() { null_mut() } else { self.pick(&pointers) }
    }

    /// One of that kind to make the call on, or null.
    pub fn owner(&mut self, kind: &str) -> *mut c_void {
        let (pointer, name) = (self.choose(|owner| owner.kind == kind), self.call.name);
        if self.call.subject.is_none() && !pointer.is_null() {
            self.call.subject = Some(pointer);
            self.call.watched = (self.is_watchful && kind == "WilyWorld").then(|| (pointer, hash(pointer)));
            self.views.retain(|view| (view.owner, view.call) != (pointer, name));
        }
        pointer
    }

    /// One of that kind to destroy, or null.
    pub fn give_up(&mut self, kind: &str) -> *mut c_void {
        let pointer = self.choose(|owner| owner.kind == kind && owner.lender.is_none());
        if !pointer.is_null() {
            self.forget_loans(pointer);
            self.owners.retain(|owner| owner.pointer != pointer);
            self.views.retain(|view| view.owner != pointer);
        }
        pointer
    }

    fn forget_loans(&mut self, lender: *mut c_void) {
        for loan in self.owners.extract_if(.., |owner| owner.lender == Some(lender)) {
            self.views.retain(|view| view.owner != loan.pointer);
        }
    }

    /// Judges the call's status.
    pub fn check(&mut self, status: i32) {
        let name = self.call.name;
        if status != 0 {
            // SAFETY: the text is valid until another call fails.
            let cause = unsafe { wily::wily_error_text() };
            assert!(cause.length > 0, "{name} failed with status {status}, and gave no cause");
            let is_changed = self.call.watched.is_some_and(|(world, before)| hash(world) != before);
            assert!(!is_changed, "{name} failed with status {status}, and changed the world");
        }
        if let Some(world) = self.call.subject.filter(|_| CHANGEOVERS[..2].contains(&name)) {
            self.forget_loans(world);
            self.views.retain(|view| view.owner != world || !CHANGEOVERS.contains(&view.call));
        }
    }

    /// Keeps the owner that the call made or lent, if any.
    ///
    /// # Safety
    /// `out` is null, or was an out parameter of the call.
    pub unsafe fn adopt(&mut self, out: *mut *mut c_void, kind: &'static str, is_lent: bool) {
        // SAFETY: the caller's promise.
        if let Some(&pointer) = unsafe { out.as_ref() }.filter(|pointer| !pointer.is_null()) {
            self.owners.push(Owner { kind, pointer, lender: self.call.subject.filter(|_| is_lent) });
            self.call.subject = Some(pointer);
        }
    }

    /// Reads what the call returned, and keeps it to read again.
    ///
    /// # Safety
    /// As for [`Self::adopt`].
    pub unsafe fn receive<T: Read + Copy + 'static>(&mut self, out: *mut T, kind: &'static str) {
        // SAFETY: the caller's promise.
        let Some(&value) = (unsafe { out.as_ref() }) else { return };
        // SAFETY: it is dropped when the header says that it is no longer valid.
        let read = Box::new(move |seen: &mut Seen| unsafe { value.read(seen, kind) });
        read(&mut self.seen);
        // These two only show more of what another call returned.
        let call = match self.call.name {
            "wily_world_get_questions" => "wily_world_take_queries",
            "wily_world_get_restored_questions" => "wily_world_restore",
            name => name,
        };
        self.views.extend(self.call.subject.map(|owner| View { owner, call, read }));
    }
}
