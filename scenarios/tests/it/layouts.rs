//! Files that declare a layout.

use physlab_scenarios::LayoutFile;
use physlab_scenarios::engine::{Block, FieldGroup::*, Layout};

const MINE: &str = "Layout(arrays: [
    (groups: [Velocity, Travel]), // an array of structs
    (groups: [Pose, Previous, Mass], block: 16),
    (groups: [Force], block: All),
])";

fn parse(text: &str) -> LayoutFile {
    LayoutFile::parse("layouts/mine.ron", text.as_bytes()).unwrap()
}

#[test]
fn the_groups_that_a_file_leaves_out_share_an_array_of_structs() {
    let file = parse(MINE);
    assert_eq!(file.leak().name(), "mine");
    let expected: [(&[_], _); 4] = [
        (&[Velocity, Travel], Block::Bodies(1)),
        (&[Pose, Previous, Mass], Block::Bodies(16)),
        (&[Force], Block::All),
        (&[Cold], Block::Bodies(1)),
    ];
    assert!(file.declaration().arrays().eq(expected));
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let windows = format!("\u{feff}{}", MINE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.as_bytes(), &utf16] {
        let file = LayoutFile::parse("mine.ron", bytes).unwrap();
        assert_eq!(file.declaration(), parse(MINE).declaration());
    }
}

#[test]
fn a_built_in_declaration_is_printed_as_a_file_that_reads_back() {
    let declarations: Vec<_> = (Layout::ALL.into_iter().filter_map(Layout::declaration)).collect();
    assert_eq!(declarations.len(), 4);
    for declaration in declarations {
        assert_eq!(*parse(&declaration.to_string()).declaration(), declaration);
    }
}

#[test]
fn a_mistake_is_shown_at_its_place() {
    // Each array is the second line of its file, and the mistake is at the last `at` in it.
    for (array, at, words) in [
        ("(groups: [Pose, Mass, Pose])", "Pose", "named twice"),
        ("(groups: [Mass, Cold])", "Cold", "named twice"),
        ("(groups: [Posse])", "Posse", "unknown group"),
        ("(groups: [])", "[]", "at least one group"),
        ("(groups: [Pose], block: 12)", "12", "a multiple of 8"),
        ("(groups: [Pose], block: 0)", "0", "a multiple of 8"),
        ("(groups: [Pose], block: -8)", "-8", "a multiple of 8"),
        ("(groups: [Pose], block: 8.5)", "8.5", "a multiple of 8"),
        ("(groups: [Pose], block: 65544)", "65544", "up to 65,536"),
        ("(groups: [Pose], block: all)", "all", "unknown block"),
        ("(groups: [Pose], blocks: 8)", "blocks", "unknown field"),
    ] {
        let text = format!("Layout(arrays: [(groups: [Cold]),\n{array}])");
        let error = LayoutFile::parse("mine.ron", text.as_bytes()).unwrap_err();
        let column = array.rfind(at).unwrap() + 1;
        assert_eq!(error.position(), Some((2, column)), "{array}");
        assert!(error.message().contains(words), "{}", error.message());
    }
}

#[test]
fn a_built_in_name_is_refused() {
    let error = LayoutFile::parse("soa.ron", MINE.as_bytes()).unwrap_err();
    assert!(error.message().contains("rename"));
}

#[test]
fn a_layout_is_told_from_a_scenario_that_speaks_of_one() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("told-apart.ron");
    for (text, is_layout) in [
        ("// Mine.\nLayout(arrays: [(groups: [Typo])])", true),
        ("// Layout(\nScenario(about: \"Layout(\", steps: 1)", false),
    ] {
        std::fs::write(&path, text).unwrap();
        assert_eq!(LayoutFile::is_at(&path), is_layout, "{text}");
    }
}
