//! Built-ins meet their bounds under other solvers and parameters.

use physlab_scenarios::builtin;
use physlab_scenarios::engine::Solver;

use crate::support::*;

const IMPULSE: Solver = Solver::Impulse {
    velocity_iterations: 8,
    position_iterations: 3,
};

#[test]
fn the_pyramid_stands_under_the_impulse_solver() {
    let scenario = compile_with(
        builtin::find("pyramid").unwrap().text,
        &overrides(|o| o.solver = Some(IMPULSE)),
    );
    let run = play(&scenario);
    assert_eq!((run.last.step, run.bodies.len()), (600, 211));
    let drift = run.last.measures.unwrap().drift;
    assert!(drift <= 0.3, "a box drifted {drift} m");
}

#[test]
fn coulombs_law_holds_under_the_impulse_solver() {
    let scenario = compile_with(
        builtin::find("friction-ramp").unwrap().text,
        &overrides(|o| o.solver = Some(IMPULSE)),
    );
    assert_none(failures("friction-ramp", &scenario, &play(&scenario)));
}

#[test]
fn extra_iterations_hold_up_a_heavy_box() {
    let drift = |extra: u8| {
        let run = play(&compile(&format!(
            "Scenario(steps: 30, world: (solver: Impulse(velocity_iterations: 2, position_iterations: 1)), bodies: [
                Body(kind: Static, shape: Box(width: 40, height: 1), position: (0, -0.5)),
                Body(shape: Box(width: 1, height: 1), position: (0, 0.5), extra_iterations: {extra}),
                Body(shape: Box(width: 1, height: 1), position: (0, 1.5), density: 100),
            ])"
        )));
        run.last.measures.unwrap().drift
    };
    let (plain, helped) = (drift(0), drift(100));
    assert!(helped < plain / 2.0, "{helped} m against {plain} m");
}

#[test]
fn the_pile_lands_whatever_its_count() {
    for count in [1, 7, 1500] {
        let text = builtin::find("pile").unwrap().text;
        let scenario =
            compile(&text.replacen(r#""count": 30"#, &format!(r#""count": {count}"#), 1));
        let run = play(&scenario);
        assert_none(failures("pile", &scenario, &run));
        let heap = || run.bodies.iter().filter(|(_, body)| body.mass > 0.0);
        assert_eq!(heap().count(), count);
        assert!(
            heap().all(|(_, body)| body.pose.position.y < 7.0),
            "{count}"
        );
        assert!(run.last.contacts as usize >= count, "{count}");
    }
}

#[test]
fn the_starter_passes_its_checks_whatever_it_is_called() {
    let text = builtin::starter("ramp\n\"x\"");
    assert!(text.contains("physlab run ramp \"x\".ron"));
    assert_passes(&text);
}
