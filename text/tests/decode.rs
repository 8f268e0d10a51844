//! Which encodings are read, and which are refused.

use physlab_text::decode;

const TEXT: &str = "case,Größe\r\n箱 🎱,\0\u{fffd}\n";

fn utf16(text: &str) -> [Vec<u8>; 2] {
    [u16::to_le_bytes, u16::to_be_bytes].map(|unit| text.encode_utf16().flat_map(unit).collect())
}

fn utf32(text: &str) -> [Vec<u8>; 2] {
    let points = || text.chars().map(u32::from);
    [u32::to_le_bytes, u32::to_be_bytes].map(|unit| points().flat_map(unit).collect())
}

#[test]
fn utf8_and_marked_utf16_give_the_text_without_its_mark() {
    assert_eq!(decode(TEXT.as_bytes()).unwrap(), TEXT);
    for mark in ["\u{feff}", "\u{feff}\u{feff}"] {
        let marked = format!("{mark}{TEXT}");
        for bytes in utf16(&marked).into_iter().chain([marked.into_bytes()]) {
            assert_eq!(decode(&bytes).unwrap(), TEXT);
        }
    }
}

#[test]
fn utf32_and_unmarked_utf16_are_refused_with_the_remedy() {
    for text in [TEXT, "{}"] {
        let marked = format!("\u{feff}{text}");
        for bytes in [utf16(text), utf32(text), utf32(&marked)].concat() {
            let error = decode(&bytes).unwrap_err();
            assert!(error.to_string().ends_with("save it as UTF-8"));
        }
    }
}

#[test]
fn an_error_holds_the_text_before_it() {
    assert_eq!(decode(b"a\ncaf\xe9 b").unwrap_err().before, "a\ncaf");
    assert_eq!(decode(b"\xff\xfeS\0c").unwrap_err().before, "S");
    assert_eq!(
        decode(b"\xef\xbf\xbd\n\xe9").unwrap_err().before,
        "\u{fffd}\n"
    );
}
