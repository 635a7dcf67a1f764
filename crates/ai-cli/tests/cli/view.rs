//! The viewer's server and the report. The page itself is tested in a browser, under tests/viewer.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::Folder;

const ASSET: &str = "
wily: 1
actions: { rest: {}, pace: {}, trip: {} }
trees:
  calm: { do: rest }
  restless: { do: pace }
  clumsy: { sequence: [{ log: '<b>oops</b>' }, { do: trip }] }
";

/// Plays some agents of [`ASSET`] into run.wlog.
fn record(agents: &str, seconds: u32) -> Folder {
    let folder = Folder::new();
    folder.write("asset.yaml", ASSET);
    let actions = "{ rest: { wait: 9999 }, pace: { wait: 0.1 }, trip: [{ wait: 0.2 }, { fail: 1 }] }";
    folder.write(
        "scene.yaml",
        format!("assets: asset.yaml\nduration: {seconds}\nagents: {agents}\nactions: {actions}"),
    );
    let run = folder.wily(&["run", "scene.yaml", "--record", "run.wlog"]);
    assert_eq!(run.status, 0, "{run:?}");
    folder
}

fn trio() -> Folder {
    record(
        "{ ann: { brain: calm, at: [1, 2] }, bob: { brain: restless, at: [30, 0] }, \
         '</script><script>': { brain: clumsy, at: [0, 0] } }",
        10,
    )
}

/// `wily view`, until it is dropped.
pub struct Viewer {
    child: Child,
    host: String,
    /// The page's, with the token.
    path: String,
}

impl Viewer {
    fn start(folder: &Folder, more: &[&str]) -> Self {
        Self::of(folder, &[&["run.wlog"], more].concat())
    }

    pub fn of(folder: &Folder, arguments: &[&str]) -> Self {
        let mut child = folder
            .command(&["view"])
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let mut url = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut url).unwrap();
        let (host, path) = url.trim().strip_prefix("http://").unwrap().split_once('/').unwrap();
        Self { child, host: host.to_owned(), path: format!("/{path}") }
    }

    /// The status, the head and the body.
    fn send(&self, method: &str, path: &str, headers: &str) -> (u16, String, String) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), String::new());
        stream
            .write_all(format!("{method} {path} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n").as_bytes())
            .unwrap();
        stream.read_to_string(&mut reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").unwrap();
        (head[9..12].parse().unwrap(), head.to_owned(), body.to_owned())
    }

    fn ask(&self, method: &str, page: &str) -> (u16, String, String) {
        self.send(method, &format!("{}{page}", self.path), &format!("Host: {}\r\n", self.host))
    }

    #[track_caller]
    pub fn get(&self, request: &str) -> Value {
        let (status, _, body) = self.ask("GET", &format!("api/{request}"));
        assert_eq!(status, 200, "{request}: {body}");
        assert!(body.len() <= 2_000_000, "{request}: {} bytes", body.len());
        serde_json::from_str(&body).unwrap()
    }

    fn diagnosed_session(&self) -> Value {
        loop {
            match self.get("session") {
                session if session["diagnosed"] == 1.0 => return session,
                _ => std::thread::sleep(Duration::from_millis(20)),
            }
        }
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[field]).collect()
}

#[test]
fn a_request_needs_the_token_and_this_servers_own_host_and_origin() {
    let viewer = Viewer::start(&trio(), &[]);
    let (host, port) = (&viewer.host, viewer.host.strip_prefix("127.0.0.1:").unwrap());
    let own = format!("Host: {host}\r\n");
    for page in ["", "viewer/main.js", "api/session"] {
        let path = format!("{}{page}", viewer.path);
        for headers in
            [own.clone(), format!("Host: localhost:{port}\r\n"), format!("{own}Origin: http://{host}\r\n")]
        {
            assert_eq!(viewer.send("GET", &path, &headers).0, 200, "{headers}");
        }
        for headers in [
            String::new(),
            format!("Host: game.example:{port}\r\n"),
            format!("Host: 127.0.0.1.example:{port}\r\n"),
            "Host: 127.0.0.1\r\n".to_owned(),
            format!("{own}Host: game.example\r\n"),
            format!("{own}Origin: http://game.example\r\n"),
            format!("{own}Origin: http://127.0.0.1\r\n"),
            format!("{own}Origin: null\r\n"),
        ] {
            assert_eq!(viewer.send("GET", &path, &headers).0, 403, "{headers}");
        }
        for prefix in ["/", "//", &format!("/{}/", "0".repeat(32)), &format!("{}/", &viewer.path[..20])] {
            assert_eq!(viewer.send("GET", &format!("{prefix}{page}"), &own).0, 403, "{prefix}");
        }
    }
    assert_eq!(viewer.send("POST", "/api/resume", &own).0, 403);
    assert!(
        viewer.ask("GET", "").1.contains("content-security-policy: default-src 'none'; script-src 'self';")
    );
}

#[test]
fn the_token_is_new_each_time_unless_one_is_given() {
    let folder = trio();
    assert_ne!(Viewer::start(&folder, &[]).path, Viewer::start(&folder, &[]).path);
    assert_eq!(Viewer::start(&folder, &["--page-token", "sixteen-letters_"]).path, "/sixteen-letters_/");
    let run = folder.wily(&["view", "run.wlog", "--page-token", "short"]);
    assert!(run.status == 2 && run.stderr.contains("at least 16"), "{run:?}");
}

#[test]
fn a_bad_request_is_told_why() {
    let viewer = Viewer::start(&trio(), &[]);
    for (method, page, status, cause) in [
        ("GET", "api/frame?tick=soon", 400, "invalid digit"),
        ("GET", "api/frame?view=1,2", 400, "four numbers"),
        ("GET", "api/timeline?agents=0v1&from=5&to=5", 400, "at least one tick"),
        ("GET", "api/outline?key=none", 400, "outline"),
        ("POST", "api/resume", 400, "a log cannot be changed"),
        ("GET", "api/resume", 404, "no such page"),
        ("GET", "../run.wlog", 404, "no such page"),
    ] {
        let (got, _, body) = viewer.ask(method, page);
        assert!(got == status && body.contains(cause), "{page}: {got} {body}");
    }
    let last = u64::MAX;
    assert_eq!(viewer.get(&format!("frame?tick={last}"))["problem"]["kind"], "no_tick");
    assert_eq!(viewer.get("frame?agent=zed")["problem"]["kind"], "no_agent");
    assert_eq!(viewer.get(&format!("roster?tick={last}&offset={last}"))["page"]["total"], 3);
    assert_eq!(viewer.get(&format!("decision?agent=1v1&tick={last}&direction=next")), Value::Null);
    assert_eq!(viewer.get(&format!("timeline?agents=1v1&from={}&to={last}", last - 1))["lanes"], json!([]));
}

#[test]
fn what_is_no_log_is_neither_served_nor_reported() {
    let folder = Folder::new();
    folder.write("notes.wlog", "These are only some notes, and long enough to be a log.");
    for arguments in [&["view", "notes.wlog"][..], &["report", "notes.wlog", "-o", "page.html"]] {
        let run = folder.wily(arguments);
        assert_eq!((run.status, &*run.stdout, &*run.stderr), (2, "", "error: notes.wlog: not a Wily log\n"));
    }
    assert!(!folder.path().join("page.html").exists());
}

#[test]
fn a_capped_log_is_shown_from_its_oldest_keyframe_to_its_end() {
    let folder = record("{ ann: { brain: calm, at: [1, 2] }, bob: { brain: clumsy, at: [3, 0] } }", 1);
    let capped = ["run", "scene.yaml", "--duration", "200", "--record", "run.wlog", "--record-cap", "16KiB"];
    assert_eq!(folder.wily(&capped).status, 0);
    let viewer = Viewer::start(&folder, &[]);
    let session = viewer.diagnosed_session();
    assert_eq!(session["notices"], json!([]), "{session}");
    assert_eq!(viewer.get("frame?tick=0")["problem"]["kind"], "no_tick");
    assert_eq!(viewer.get("frame?tick=1999&agent=bob")["problem"], Value::Null);
    assert_eq!(each(&viewer.get("roster?tick=1999&symptom=stuck_failing")["page"]["items"], "id"), ["1v1"]);
}

#[test]
fn the_roster_is_searched_and_filtered() {
    let viewer = Viewer::start(&trio(), &[]);
    viewer.diagnosed_session();
    for (query, id) in [
        ("search=ANN", "0v1"),
        ("search=1v1", "1v1"),
        ("brain=restless", "1v1"),
        ("action=rest", "0v1"),
        ("symptom=stuck_failing", "2v1"),
    ] {
        assert_eq!(
            each(&viewer.get(&format!("roster?tick=20&{query}"))["page"]["items"], "id"),
            [id],
            "{query}"
        );
    }
}

#[test]
fn the_map_has_only_the_agents_in_view_and_the_selected_one() {
    let viewer = Viewer::start(&trio(), &[]);
    let dots = |query| viewer.get(&format!("frame?view=0.5,-3,2,-1{query}"))["ground"]["dots"].clone();
    assert_eq!(dots(""), json!([["0v1", 1.0, -2.0, 0, false, "ann"]]));
    assert_eq!(dots("&agent=bob")[1][0], "1v1");
}

#[test]
fn the_map_has_a_scenes_walls_and_names_whatever_is_sensed_or_claimed() {
    let folder = Folder::new();
    assert_eq!(folder.wily(&["run", "squad", "--duration", "25", "--record", "run.wlog"]).status, 0);
    let viewer = Viewer::start(&folder, &[]);
    let ground = &viewer.get("frame?tick=220&agent=sentry_1&find=COVERS")["ground"];
    assert_eq!(ground["sensed"][0]["thing"]["name"], "player");
    let claimed =
        ground["things"].as_array().unwrap().iter().filter(|it| it["holders"] == json!(["sentry_1"]));
    assert!(
        claimed.filter_map(|thing| thing["name"].as_str()).any(|name| name.starts_with("covers #")),
        "{ground}"
    );
    assert!(
        ground["found"]["total"].as_u64() > Some(8) && ground["found"]["items"][0]["name"] == "covers #1"
    );
    let id = ground["sensed"][0]["thing"]["entity"].as_str().unwrap();
    assert_eq!(
        viewer.get(&format!("frame?find=entity+{id}"))["ground"]["found"]["items"][0]["name"],
        "player"
    );
    assert!(
        viewer.get(&format!("level?key={}", ground["level"].as_str().unwrap())).as_array().unwrap().len() > 4
    );
}

#[test]
fn a_log_that_is_written_over_stays_whole_until_the_new_one_is_asked_for() {
    let newer = fs::read(record("{ dot: { brain: calm, at: [0, 0] } }", 3).path().join("run.wlog")).unwrap();
    let record_again = |folder: &Folder| {
        folder.write("scene.yaml", "assets: asset.yaml\nduration: 3\nagents: { dot: { brain: calm, at: [0, 0] } }\nactions: { rest: { wait: 9 } }");
        assert_eq!(folder.wily(&["run", "scene.yaml", "--record", "run.wlog"]).status, 0);
    };
    let write_in_place = |folder: &Folder| drop(folder.write("run.wlog", &newer));
    for replace in [&record_again as &dyn Fn(&Folder), &write_in_place] {
        let folder = trio();
        let (witness, viewer) = (Viewer::start(&folder, &[]), Viewer::start(&folder, &[]));
        witness.diagnosed_session();
        let questions =
            ["frame?tick=90&agent=bob", "roster?tick=50", "timeline?agents=1v1&from=0&to=100", "findings"];
        let answers = questions.map(|question| witness.get(question));
        assert_eq!(viewer.get("session")["notices"], json!([]));

        replace(&folder);
        let session = viewer.diagnosed_session();
        assert_eq!(session["notices"], json!([{ "kind": "newer", "cause": "rewritten" }]));
        assert_eq!(questions.map(|question| viewer.get(question)), answers);

        assert_eq!(viewer.ask("POST", "api/reopen").0, 200);
        assert_eq!(viewer.get("session")["notices"], json!([]));
        assert_eq!(each(&viewer.get("roster?tick=5")["page"]["items"], "name"), ["dot"]);
    }
}

#[test]
fn a_new_log_that_cannot_be_read_leaves_the_old_one_open() {
    let folder = trio();
    let viewer = Viewer::start(&folder, &[]);
    folder.write("run.wlog", "These are only some notes, and long enough to be a log.");
    let (status, _, body) = viewer.ask("POST", "api/reopen");
    assert_eq!((status, &*body), (400, "run.wlog: not a Wily log"));
    assert_eq!(viewer.get("frame?tick=90&agent=ann")["snapshot"]["agent"]["action"], "rest");
}

#[test]
fn a_log_that_meets_a_corrected_rule_is_shown_as_recorded_until_its_next_keyframe() {
    let folder = Folder::new();
    folder.write(
        "run.wlog",
        include_bytes!("../../../../compatibility/golden/corrected/behaviour-1-lost-trigger.wlog"),
    );
    let viewer = Viewer::start(&folder, &[]);
    for (tick, is_replayed) in [(14, false), (7, true), (25, true), (8, false), (24, false)] {
        let frame = viewer.get(&format!("frame?tick={tick}&agent=thief"));
        assert_eq!(
            (&frame["snapshot"]["agent"]["action"], &frame["problem"]),
            (&json!("climb"), &Value::Null)
        );
        assert_eq!(
            [frame["recorded_only"].is_null(), frame["outline"].is_string()],
            [is_replayed; 2],
            "{tick}"
        );
    }
    let ground = &viewer.get("frame?tick=14")["ground"];
    assert_eq!(ground["actions"], json!(["flinch", "climb", "flee", "graze"]));
    assert_eq!(
        ground["dots"],
        json!([["0v1", 3.5, -0.0, 1, false, "thief"], ["1v1", 3.0, -4.0, 2, false, "goat"]])
    );

    assert_eq!(folder.wily(&["report", "run.wlog", "-o", "page.html"]).status, 1);
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    for text in ["earlier behaviour", "After tick 13: graze", "afraid<td>false"] {
        assert!(page.contains(text), "no {text} in {page}");
    }
}

#[test]
fn a_crowded_lane_merges_its_runs_and_loses_none() {
    let folder = record("{ bob: { brain: restless, at: [0, 0] } }", 300);
    let exported = folder.wily(&["export", "run.wlog"]).objects();
    let starts = exported.iter().filter(|record| record["event"] == "started").count() as u64;
    let timeline = Viewer::start(&folder, &[]).get("timeline?agents=0v1&from=0&to=999999");
    let counts = each(&timeline["lanes"][0]["runs"], "count");
    assert!(starts > 1000 && counts.len() <= 300, "{starts} runs in {} bars", counts.len());
    assert_eq!(counts.iter().map(|count| count.as_u64().unwrap()).sum::<u64>(), starts);
}

/// `get` holds every reply to 2 MB.
#[test]
fn no_reply_about_a_crowd_with_long_names_and_a_finding_each_is_over_two_megabytes() {
    let crowd = format!(
        "{{ {}: {{ count: 12000, brain: clumsy, at: [[-900, -900], [900, 900]] }} }}",
        "x".repeat(200)
    );
    let viewer = Viewer::start(&record(&crowd, 2), &[]);
    viewer.diagnosed_session();
    for page in [&viewer.get("roster?tick=1&limit=999999")["page"], &viewer.get("findings?limit=999999")] {
        assert_eq!((&page["total"], each(&page["items"], "name").len()), (&json!(12_000), 100));
    }
    let frame = viewer.get("frame?tick=1&agent=0v1&categories=1234567");
    assert_eq!(
        (&frame["ground"]["in_view"], frame["ground"]["dots"].as_array().unwrap().len()),
        (&json!(12_000), 10_000)
    );
    let agents: Vec<String> = (0..32).map(|slot| format!("{slot}v1")).collect();
    assert_eq!(
        each(&viewer.get(&format!("timeline?agents={}&from=0&to=20", agents.join(",")))["lanes"], "agent")
            .len(),
        32
    );
}

#[test]
fn a_report_has_each_finding_as_plain_text_with_its_timeline_and_snapshot() {
    let folder = trio();
    let run = folder.wily(&["report", "run.wlog", "-o", "page.html"]);
    assert_eq!((run.status, &*run.stdout), (1, "Wrote page.html: 1 finding.\n"));
    let page = fs::read_to_string(folder.path().join("page.html")).unwrap();
    for text in
        ["stuck_failing", "&lt;/script&gt;&lt;script&gt;", "trip failed", ": failed\"></i>", "<caption>doing"]
    {
        assert!(page.contains(text), "no {text} in {page}");
    }
    assert!(
        ["<script", "</script", "src=", "url(", "http:"].iter().all(|text| !page.contains(text)),
        "{page}"
    );
}

#[test]
fn a_healthy_logs_report_says_so_and_never_replaces_the_log() {
    let folder = record("{ ann: { brain: calm, at: [0, 0] } }", 10);
    let run = folder.wily(&["report", "run.wlog", "-o", "./run.wlog"]);
    assert!(run.status == 2 && run.stderr.contains("is the log itself"), "{run:?}");
    assert_eq!(folder.wily(&["report", "run.wlog", "-o", "page.html"]).status, 0);
    assert!(fs::read_to_string(folder.path().join("page.html")).unwrap().contains("No findings"));
}

#[test]
fn a_report_replaces_a_page_and_no_other_file() {
    let folder = record("{ ann: { brain: calm, at: [0, 0] } }", 10);
    folder.write("guard.yaml", "wily: 1");
    let run = folder.wily(&["report", "run.wlog", "-o", "guard.yaml"]);
    assert!(run.status == 2 && run.stderr.contains("guard.yaml exists and is not a web page"), "{run:?}");
    assert_eq!(fs::read_to_string(folder.path().join("guard.yaml")).unwrap(), "wily: 1");

    folder.write("old.HTML", "<p>Yesterday");
    folder.write("empty", "");
    for page in ["old.HTML", "empty", "latest", "latest"] {
        assert_eq!(folder.wily(&["report", "run.wlog", "-o", page]).status, 0, "{page}");
        assert!(fs::read_to_string(folder.path().join(page)).unwrap().contains("No findings"));
    }
}

#[test]
fn a_damaged_log_is_reported_with_a_warning() {
    let folder = trio();
    let log = fs::read(folder.path().join("run.wlog")).unwrap();
    folder.write("run.wlog", &log[..log.len() * 3 / 4]);
    let run = folder.wily(&["report", "run.wlog", "-o", "page.html"]);
    assert!(run.status == 1 && run.stderr.contains("cut short"), "{run:?}");
    assert!(fs::read_to_string(folder.path().join("page.html")).unwrap().contains("This log is damaged"));
}
