//! `physlab view`. The player itself is tested in a browser, with the reports.

use serde_json::Value;

use crate::support::{DROP, Desk, REST, has};

/// The data of the page's player.
fn player(page: &str) -> Value {
    let (_, rest) = page.split_once("class=\"replay\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[test]
fn values_stand_side_by_side_with_every_step() {
    let desk = Desk::new();
    has(
        &desk.ok("view drop.ron --set count=2,5").out,
        "physlab-out/drop.html",
    );
    let player = player(&desk.read("physlab-out/drop.html"));
    assert_eq!(list(&player["panes"]).len(), 2);
    for (pane, count) in list(&player["panes"]).iter().zip([2, 5]) {
        assert_eq!(pane["label"], format!("count={count}"));
        assert_eq!(list(&pane["replay"]["bodies"]).len(), count);
        assert_eq!(list(&pane["replay"]["frames"]).len(), 31);
    }
}

#[test]
fn the_replay_has_the_new_shapes_the_joints_the_casts_and_the_contacts() {
    let desk = Desk::new();
    let scenario = r#"Scenario(steps: 20, bodies: [
        Body(name: "road", kind: Static, shape: Chain(points: [(-5, 0), (0, 0), (5, 0)])),
        Body(name: "cart", position: (0, 0.5), shapes: [
            (shape: Capsule(from: (-1, 0), to: (1, 0), radius: 0.5)),
            (shape: Circle(radius: 0.25), position: (0, 1), sensor: true),
        ]),
        Rope(name: "tow", b: "cart", from: (0, 4), to: (0, 1), length: 9),
    ], actions: [At(step: 5, action: Cast(name: "look", from: (3, 2), to: (3, -2)))])"#;
    desk.write("cart.ron", scenario);
    desk.ok("view cart.ron --out cart.html");
    let replay = &player(&desk.read("cart.html"))["panes"][0]["replay"];
    let outlines: Vec<String> = (list(&replay["costumes"]).iter())
        .map(|look| look["outline"]["parts"].to_string())
        .collect();
    let expected = [
        r#"[{"line":true,"points":[[-5.0,0.0],[0.0,0.0],[5.0,0.0]]}]"#,
        r#"[{"points":[[-1.0,0.0],[1.0,0.0]],"radius":0.5},{"points":[[0.0,1.0]],"radius":0.25,"sensor":true}]"#,
    ];
    assert_eq!(outlines, expected);
    assert_eq!(
        replay["joint_groups"].to_string(),
        r#"[{"kind":"Rope","name":"tow"}]"#
    );
    // A frame holds only changes: the cast comes with step 6, and goes with step 7.
    let changes = |table: &str| -> Vec<usize> {
        let frames = list(&replay["frames"]).iter().enumerate();
        frames
            .filter_map(|(step, frame)| (!frame[table].as_str()?.is_empty()).then_some(step))
            .collect()
    };
    assert_eq!(changes("casts"), [6, 7]);
    assert_eq!((changes("joints")[0], changes("contacts")[0]), (0, 1));
}

#[test]
fn a_failed_check_is_named_and_its_member_marked() {
    let desk = Desk::new();
    // The third ball is at x = 6.
    desk.write(
        "far.ron",
        DROP.replace(
            "measure: Vy, min: -5.01, max: -4.99",
            "measure: X, max: 4, when: Step(7)",
        ),
    );
    has(
        &desk.expect(1, "view far.ron --out far.html").err,
        "X of balls failed: it is 6 for balls[2]",
    );
    has(&desk.read("far.html"), "it is 6 for balls[2]");
    let player = player(&desk.read("far.html"));
    let (pane, failure) = (&player["panes"][0], &player["panes"][0]["failures"][0]);
    assert_eq!(
        (&player["start"], list(&failure["bodies"]).len()),
        (&7.into(), 1)
    );
    assert_eq!(
        pane["replay"]["members"][failure["bodies"][0].as_u64().unwrap() as usize],
        2
    );
}

#[test]
fn the_first_body_to_fail_is_marked_though_another_ends_worse() {
    let desk = Desk::new();
    // The first covers 0.1 m a step and passes 0.25 m in the third. The second starts later, at 1 m a step.
    desk.write("two.ron", r#"Scenario(steps: 10, world: (gravity: (0, 0)),
        bodies: [Grid(count: 2, columns: 2, spacing: 5, body: (name: "balls", shape: Circle(radius: 0.5)))],
        actions: [At(step: 0, action: Set(on: "balls[0]", velocity: (0, 6))), At(step: 5, action: Set(on: "balls[1]", velocity: (0, 60)))],
        expect: [(of: "balls", measure: Drift, max: 0.25, when: Always)])"#);
    has(
        &desk
            .expect(1, "run two.ron --layout soa --samples 1 --out o")
            .out,
        "at step 10, in balls[1]; it first failed at step 3, in balls[0]",
    );
    assert_eq!(desk.rows("o/checks.csv")[0]["first_member"], "balls[0]");
    let failure = &player(&desk.read("o/report.html"))["panes"][0]["failures"][0];
    assert_eq!(
        (&failure["culprit"], &failure["step"]),
        (&"balls[0]".into(), &3.into())
    );
}

#[test]
fn the_page_has_the_warnings_that_the_terminal_has() {
    let desk = Desk::new();
    desk.write(
        "full.ron",
        r#"Scenario(steps: 2, world: (capacity: Fixed(bodies: 1, contacts: 4)),
        actions: [Every(steps: 1, action: Spawn(Body(shape: Circle(radius: 0.5))))])"#,
    );
    let said = desk.ok("view full.ron --out full.html").err;
    let page = desk.read("full.html");
    let (_, rest) = page.split_once("<li class=\"warning\">").unwrap();
    let (warning, _) = rest.split_once("</li>").unwrap();
    has(warning, "refused");
    has(&said, warning);
}

#[test]
fn bad_usage_writes_nothing() {
    let desk = Desk::new();
    desk.write("wrong.ron", REST.replace("mass", "mas"));
    desk.refuses("view wrong.ron", &["wrong.ron:6:"]);
    desk.refuses("view drop.ron --set count=1..7", &["7 cases"]);
    desk.refuses("view drop.ron --out rest.ron", &["--force"]);
    desk.refuses("view drop.ron --out drop.ron --force", &["is the scenario"]);
    desk.refuses("view pyramid --watch", &["--watch needs a file"]);
    desk.write("two/a.ron", DROP);
    desk.write("two/b.ron", DROP);
    desk.refuses("view two", &["2 scenarios"]);
    desk.ok("view drop.ron --out rest.ron --force");
    desk.ok("view drop.ron --out rest.ron");
}

#[test]
#[cfg(unix)]
fn the_manual_s_commands_succeed() {
    let desk = Desk::new();
    for line in crate::manual::commands("docs/viewing.md") {
        crate::manual::shell(&desk, &line);
    }
    assert_eq!(desk.files("physlab-out").len(), 2);
}

#[test]
#[cfg(target_os = "linux")]
fn a_watch_opens_the_page_and_follows_the_file_and_what_it_includes() {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Child, Command, Stdio};

    struct Running(Child);
    impl Drop for Running {
        fn drop(&mut self) {
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }

    let desk = Desk::new();
    desk.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > opened\n");
    std::fs::set_permissions(desk.path("bin/xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    desk.write(
        "game.ron",
        r#"Scenario(about: "<first>", steps: 5, bodies: [Include("level.ron")])"#,
    );
    let mut command = desk.command("view game.ron --watch --open --out game.html");
    command
        .env("PATH", desk.path("bin"))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let mut watch = Running(command.spawn().unwrap());
    let until = |file: &str, words: &str, present: bool| {
        let holds = || {
            std::fs::read_to_string(desk.path(file))
                .is_ok_and(|text| text.contains(words) == present)
        };
        // The bound is only there to end a hang.
        let mut polls =
            (0..6000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(20)));
        assert!(polls.any(|_| holds()), "{file}: {words}");
    };
    until("game.html", "class=\"error\"", true);
    until("opened", "/game.html", true);
    desk.write("level.ron", REST);
    until("game.html", "&lt;first&gt;", true);
    // The script is written again while nothing is saved, which tells the page that it is watched.
    until("game.html.watch.js", "physlabVersion", true);
    let script = desk.read("game.html.watch.js");
    until("game.html.watch.js", &script, false);
    let script = desk.read("game.html.watch.js");
    let (version, _time) = script.split_once(',').unwrap();
    desk.write("level.ron", REST.replace("\"crate\"", "\"barrel\""));
    until("game.html", "\"barrel\"", true);
    until("game.html.watch.js", version, false);
    desk.write("game.ron", "Scenario(stepz: 5)");
    until("game.html", "unknown field `stepz`", true);
    has(&desk.read("game.html"), "\"barrel\"");

    let id = watch.0.id().to_string();
    assert!(
        Command::new("kill")
            .args(["-INT", &id])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(watch.0.wait().unwrap().code(), Some(130));
    assert!(!desk.path("game.html.watch.js").exists());
}
