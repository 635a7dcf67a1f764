use ai_core::{LoadError, Source};
use ai_sandbox::script::Script;

const ASSET: &str = "
  wily: 1
  keys:
    calm: bool
    hit: trigger
    health: { type: float, default: 100 }
    mood: { type: enum, values: [easy, wary] }
    alarm: { type: bool, scope: group }
    hurt_by: entity
    clear: { type: bool, ask: {} }
    open: { type: bool, ask: { params: { door: int, gently: bool }, max_age: 100, timeout: 100 } }
    snap: { type: vec3, ask: { params: { near: vec3 }, max_age: 100 } }
    jobs: { type: list, fields: { size: int, item: entity, to: vec3, gait: { type: enum, values: [walk, run] } } }
  slots: { turn: { scope: group }, diner: { capacity: 2 }, cover: { radius: 2 } }
  actions:
    a: {}
    b: {}
    climb: { slow_stop: 5 }
    go: { to: vec3, pace: { type: float, default: 0.1 }, gait: { type: enum, values: [walk, run], default: walk } }
    take: { item: entity, size: { type: int, default: 1 } }
  senses: { skin: { damage: {}, bind: { pain: { target: hurt_by } } } }
  utility:
    work:
      options:
        job:
          for_each: job in jobs
          claim: job
          sequence: [{ do: take, with: { item: job.item, size: job.size } }, { do: go, with: { to: job.to, gait: job.gait } }]";

/// A script of six ticks whose first lines are `rest`, and whose brain is `tree`.
pub fn read(tree: &str, rest: &str) -> Result<Script, LoadError> {
    let trees = format!("  trees:\n    other: {{ do: b }}\n    main: {tree}");
    let text = format!("{rest}\nbrain: main\ndt: 1\nticks: 6\nassets: {ASSET}\n{trees}");
    Script::read(&Source::new("script.yaml", text), ".")
}

#[track_caller]
pub fn script(tree: &str, rest: &str) -> Script {
    read(tree, rest).unwrap_or_else(|error| panic!("{error}"))
}

/// Its commands with their arguments. What it expects must hold.
#[track_caller]
pub fn lines(tree: &str, rest: &str) -> String {
    let script = script(tree, rest);
    let verdict = script.test().unwrap();
    assert!(verdict.has_passed(), "{verdict:#?}");
    let issued = script.play().unwrap();
    issued.iter().map(|issued| issued.with_arguments(script.library())).collect::<Vec<_>>().join("; ")
}

/// Each is `LINE:COLUMN MESSAGE`.
pub fn faults(tree: &str, rest: &str) -> Vec<String> {
    let verdict = script(tree, rest).test().unwrap();
    assert_eq!(verdict.has_passed(), verdict.faults.is_empty());
    let faults = verdict.faults.iter();
    faults.map(|it| format!("{}:{} {}", it.line().unwrap(), it.column().unwrap(), it.message())).collect()
}

/// Each script is one line with one mistake, at the last place where the line has that text.
#[track_caller]
pub fn assert_refused(cases: &[(&str, &str, &str)]) {
    for &(rest, at, words) in cases {
        let error = read("{ do: a }", rest).err().unwrap_or_else(|| panic!("{rest} loads"));
        let places: Vec<_> = error.diagnostics().iter().map(|it| (it.line(), it.column())).collect();
        assert_eq!(places, [(Some(1), rest.rfind(at).map(|offset| offset + 1))], "{error}");
        assert!(error.to_string().contains(words), "{words}: {error}");
    }
}
