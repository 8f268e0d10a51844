//! What games mean by the names of their layers and classes. No editor has a mark for what is solid.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// The name says nothing.
    #[default]
    Plain,
    Solid,
    OneWay,
    NotSolid,
    /// Solid in any game, as a wall is.
    Obstacle,
    /// Solid in a game that is seen from the side, and walked over in one seen from above.
    Floor,
    /// A body enters it, as it does water.
    Passable,
    Scenery,
    /// Scenery, but in the games that have their ground there.
    Foreground,
}

const ONE_WAY: &str =
    "oneway onesided semisolid jumpthrough jumpthru passthrough dropthrough fallthrough";
const NEGATIONS: &str = "no non not un without";
/// These four are of heads, which have lost a last `s`.
const OBSTACLES: &str = "wall platform obstacle block blocked blocker blocking barrier boundary \
    boundarie ceiling ledge brick pipe impassable unwalkable physic static";
/// The last two are melonJS's.
pub const SLOPES: &str = "slope ramp lslope rslope";
const FLOORS: &str = "ground floor terrain land";
const PICTURES: &str = "detail sky cloud shadow shading light lighting";
/// Even a wall is not solid with one of these.
const TRIGGERS: &str = "trigger sensor spawn spawner kill killing death fake";
const PASSABLE: &str = "ladder rope vine climb climbable water liquid lava acid zone coin pickup \
    collectible collectable checkpoint portal spike hazard empty air void none";
const SCENERY: &str =
    "bg bgd back backdrop behind below above overhead overlay parallax scenery camera";
const FOREGROUND: &str = "foreground fg fgd front";
/// Words that say nothing of what a layer holds.
const FILLERS: &str = "layer level lvl tile object obj shape map left right";

/// In lower case and without separators, so that `bodyType`, `body_type` and `Body Type` agree.
pub fn plain(name: &str) -> String {
    let letters = name.chars().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// In lower case. A word ends at anything but a letter, and before a capital as in `BGWalls`.
pub fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for run in name.split(|letter: char| !letter.is_alphabetic()) {
        let letters: Vec<char> = run.chars().collect();
        let is_lower = |index: usize| letters.get(index).is_some_and(|it| it.is_lowercase());
        for (index, letter) in letters.iter().enumerate() {
            if index == 0 || letter.is_uppercase() && (is_lower(index - 1) || is_lower(index + 1)) {
                words.push(String::new());
            }
            let last = words.len() - 1;
            words[last].extend(letter.to_lowercase());
        }
    }
    words
}

/// Whether the word, or its singular, is in the list.
pub fn is_in(list: &str, word: &str) -> bool {
    (list.split(' ')).any(|listed| matches!(word.strip_prefix(listed), Some("" | "s")))
}

/// The word that says what a name is of: `wall` in `Castle Walls 2`, but `lamp` in `Wall lamps`.
pub fn head(name: &str) -> String {
    let last = (words(name).into_iter()).rfind(|word| word.len() > 1 && !is_in(FILLERS, word));
    let last = last.unwrap_or_default();
    let word = last.strip_suffix("layer").unwrap_or(&last);
    word.strip_suffix('s').unwrap_or(word).to_owned()
}

pub fn role(name: &str) -> Role {
    let words = words(name);
    let follows_no = |index: usize| index > 0 && is_in(NEGATIONS, &words[index - 1]);
    let says_one_way = |index: usize| {
        let two = words[index..words.len().min(index + 2)].concat();
        ONE_WAY.split(' ').any(|listed| two.starts_with(listed)) && !follows_no(index)
    };
    if (0..words.len()).any(says_one_way) {
        return Role::OneWay;
    }
    for (index, word) in words.iter().enumerate() {
        match before_solid(word) {
            Some(before) if is_in(NEGATIONS, before) || follows_no(index) => return Role::NotSolid,
            Some(_) => return Role::Solid,
            None => {}
        }
    }
    let has = |list: &str| words.iter().any(|word| is_in(list, word));
    let is_art = |word: &String| {
        word.ends_with("deco") || word.contains("decor") || word.contains("background")
    };
    match head(name) {
        _ if has(SCENERY) || words.iter().any(is_art) => Role::Scenery,
        head if is_in(PICTURES, &head) => Role::Scenery,
        _ if has(TRIGGERS) => Role::Passable,
        head if is_in(OBSTACLES, &head) || is_in(SLOPES, &head) => Role::Obstacle,
        head if is_in(FLOORS, &head) => Role::Floor,
        _ if has(PASSABLE) => Role::Passable,
        _ if has(FOREGROUND) => Role::Foreground,
        _ => Role::Plain,
    }
}

/// What a word has before the part that says "solid", if it has such a part.
fn before_solid(word: &str) -> Option<&str> {
    let stems = ["collision", "collid", "colision", "kollision"];
    if let Some((before, _)) = stems.iter().find_map(|stem| word.split_once(stem)) {
        return Some(before);
    }
    // Unlike those, it is also a part of other words.
    let (before, after) = word.split_once("solid")?;
    let lists = [NEGATIONS, FILLERS, OBSTACLES, SLOPES, FLOORS, "is s"];
    let is_word = |part: &str| part.is_empty() || lists.iter().any(|list| is_in(list, part));
    (is_word(before) && is_word(after)).then_some(before)
}
