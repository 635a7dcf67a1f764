//! The TCP transport, on loopback ports that the system picks.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use ai_debug::{
    Breakpoint, DebugClient, DebugErrorKind, DebugMessage, DebugModel, DebugOrigin, DebugReply, Debugger,
    FindingQuery, RosterQuery,
};

use crate::support::{FICKLE, Stage, VILLAGE};

struct Game {
    stage: Stage,
    debugger: Debugger,
}

impl Game {
    fn listening(stage: Stage) -> Self {
        let mut debugger = Debugger::default();
        assert!(debugger.listen(0).unwrap().ip().is_loopback());
        Self { stage, debugger }
    }

    fn crowded(agents: u64) -> Self {
        let mut stage = Stage::new(FICKLE, "fickle");
        (2..=agents).for_each(|entity| _ = stage.spawn(entity, [0.0; 3]));
        Self::listening(stage)
    }

    fn client(&self) -> DebugClient {
        let token = self.debugger.channel.token().unwrap();
        DebugClient::new(self.debugger.address().unwrap(), token).with_timeout(Duration::from_secs(60))
    }

    fn request(&self, message: &DebugMessage) -> Vec<u8> {
        message.encode(self.debugger.channel.token().unwrap()).unwrap()
    }

    fn send(&self, bytes: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(self.debugger.address().unwrap()).unwrap();
        stream.write_all(bytes).unwrap();
        stream
    }

    /// Asks for far more than the sockets' buffers hold, and reads none of it.
    fn glutton(&self) -> TcpStream {
        let mut query = RosterQuery::default();
        query.limit = 1000;
        self.send(&self.request(&DebugMessage::Roster(query)).repeat(150))
    }

    fn update(&mut self) {
        self.debugger.update(&mut self.stage.world).unwrap();
    }

    /// Updates the debugger until a tool on another thread has finished.
    fn serve<T: Send>(&mut self, tool: impl FnOnce() -> T + Send) -> T {
        std::thread::scope(|scope| {
            let tool = scope.spawn(tool);
            while !tool.is_finished() {
                self.update();
                std::thread::sleep(Duration::from_millis(1));
            }
            tool.join().unwrap()
        })
    }

    /// All that comes back before the host closes the connection.
    fn last_words(&mut self, mut stream: TcpStream) -> Vec<u8> {
        let mut reply = Vec::new();
        self.serve(|| stream.read_to_end(&mut reply)).unwrap();
        reply
    }
}

#[test]
fn a_snapshot_over_a_real_socket_equals_the_local_one() {
    let mut game = Game::listening(Stage::new(VILLAGE, "guard"));
    game.stage.watch_intruder([3.3, 0.0, 0.7]);
    game.stage.set("hunger", 66.6).step();
    let (mut client, agent) = (game.client(), game.stage.agent);
    assert_eq!(game.serve(|| client.snapshot(agent)), Ok(game.stage.snapshot()));
}

#[test]
fn each_listener_draws_its_own_token() {
    let [one, other] = [(); 2].map(|()| Game::crowded(1).debugger.channel.token().unwrap().to_owned());
    assert!(one.len() == 32 && one != other);
}

#[test]
fn bad_requests_get_a_refusal_and_then_a_closed_connection() {
    let mut game = Game::crowded(1);
    let good = game.request(&DebugMessage::Status);
    let cases = [
        (DebugMessage::Status.encode("wrong").unwrap().repeat(2), DebugErrorKind::WrongToken),
        ([b"WILY\x07\x00", &good[6..]].concat(), DebugErrorKind::WrongVersion),
        ([&good[..8], &[0xFF; 4], &[0; 9000]].concat(), DebugErrorKind::Oversized),
        (b"GET / HTTP/1.1\r\n\r\n".into(), DebugErrorKind::Malformed),
    ];
    for (request, kind) in cases {
        let reply = game.last_words(game.send(&request));
        assert_eq!(DebugReply::decode(&reply).unwrap_err().kind, kind);
    }
    let cut = game.send(&good[..good.len() - 1]);
    cut.shutdown(Shutdown::Write).unwrap();
    assert_eq!(DebugReply::decode(&game.last_words(cut)).unwrap_err().kind, DebugErrorKind::Truncated);
}

#[test]
fn a_request_may_arrive_a_byte_at_a_time() {
    let mut game = Game::crowded(1);
    let mut stream = game.send(&[]);
    stream.set_nodelay(true).unwrap();
    for byte in game.request(&DebugMessage::Status) {
        stream.write_all(&[byte]).unwrap();
        game.update();
    }
    stream.shutdown(Shutdown::Write).unwrap();
    assert!(matches!(DebugReply::decode(&game.last_words(stream)), Ok(DebugReply::Status(_))));
}

#[test]
fn silent_connections_crowd_out_no_client() {
    let mut game = Game::crowded(1);
    let mut client = game.client();
    game.serve(|| client.status()).unwrap();
    let silent: Vec<_> = (0..30).map(|_| (game.send(&[]), game.update()).0).collect();
    let mut newcomer = game.client();
    game.serve(|| client.status().and(newcomer.status())).unwrap();
    assert!(game.last_words(silent.into_iter().next().unwrap()).is_empty());
}

#[test]
fn traffic_follows_the_selection_and_a_client_that_stops_reading_never_blocks_the_game() {
    let bytes_for_a_snapshot = |game: &mut Game| {
        game.stage.step();
        let stream = game.send(&game.request(&DebugMessage::Snapshot { agent: game.stage.agent }));
        stream.shutdown(Shutdown::Write).unwrap();
        game.last_words(stream).len()
    };
    let mut game = Game::crowded(1000);
    assert_eq!(bytes_for_a_snapshot(&mut game), bytes_for_a_snapshot(&mut Game::crowded(1)));

    // This thread is also the client's, so an update that waited for it would never return.
    let stalled = game.glutton();
    for _ in 0..100 {
        game.stage.step();
        game.update();
    }
    let mut client = game.client();
    assert_eq!(game.serve(|| client.status()).unwrap().tick, 100);

    stalled.set_nonblocking(true).unwrap();
    let mut sent = Vec::new();
    assert_eq!((&stalled).read_to_end(&mut sent).unwrap_err().kind(), std::io::ErrorKind::WouldBlock);
    let each = 12 + u32::from_le_bytes(sent[8..12].try_into().unwrap()) as usize;
    assert!(sent.len() < 150 * each, "the buffers never filled");
}

#[test]
fn held_agents_outlast_the_client_while_the_others_run_and_being_held_is_no_symptom() {
    let mut game = Game::crowded(3);
    game.debugger.channel.grants_control = true;
    let (agents, mut client): (Vec<_>, _) = (game.stage.world.agents().collect(), game.client());
    game.serve(|| client.set_breakpoint(&Breakpoint::new("fickle", "left"))).unwrap();
    game.stage.set_for(agents[0], "flip", true).set_for(agents[2], "flip", true);
    assert_eq!(game.stage.step(), ["1 start right"]);
    drop(client);
    for _ in 0..80 {
        game.stage.step();
        game.update();
    }

    let (mut client, mut model) = (game.client(), DebugModel::default());
    game.serve(|| model.refresh(&mut client)).unwrap();
    assert_eq!(
        model.breakpoints().hits.iter().map(|hit| hit.agent).collect::<Vec<_>>(),
        [agents[0], agents[2]]
    );
    assert_eq!(game.serve(|| client.findings(FindingQuery::default())).unwrap().total, 0);
    game.serve(|| model.resume(&mut client, None)).unwrap();
    assert_eq!(game.stage.step(), ["0 start left", "2 start left"]);
}

#[test]
fn worlds_with_the_same_ids_are_told_apart() {
    let mut games = ["server", "client"].map(|name| {
        let mut game = Game::crowded(1);
        game.debugger.name = name.to_owned();
        game
    });
    for (game, name) in games.iter_mut().zip(["server", "client"]) {
        let mut client = game.client();
        assert_eq!(game.serve(|| client.status()).unwrap().name, name);
        assert!(game.debugger.draw(&game.stage.world).screen[0].text.ends_with(name));
    }
}

#[test]
fn a_client_reconnects_to_a_game_that_listens_again_on_the_same_port() {
    let mut game = Game::crowded(1);
    let (address, mut client) = (game.debugger.address().unwrap(), game.client());
    for _ in 0..20 {
        game.serve(|| client.status()).unwrap();
        game.debugger.stop_listening();
        assert_eq!(game.debugger.listen(address.port()).unwrap(), address);
        assert_eq!(game.serve(|| client.status()).unwrap_err().kind, DebugErrorKind::Unreachable);
    }
}

#[cfg(unix)]
#[test]
fn a_client_that_dies_in_mid_write_raises_no_signal() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicBool, Ordering};

    // Rust programs ignore SIGPIPE, but a C host would die of it.
    let was_raised = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(signal_hook::consts::SIGPIPE, was_raised.clone()).unwrap();
    let mut game = Game::crowded(1000);
    for updates in [0, 2] {
        let doomed = game.glutton();
        (0..updates).for_each(|_| game.update());
        drop(doomed);
        (0..5).for_each(|_| game.update());
    }
    let mut client = game.client();
    game.serve(|| client.status()).unwrap();
    assert!(!was_raised.load(Ordering::SeqCst));
}
