//! Generates `src/generated.rs` from `physlab.h`.

use bindgen::callbacks::{DeriveInfo, EnumVariantValue, ItemInfo, ItemKind, ParseCallbacks};
use bindgen::{RustEdition, RustTarget};
use heck::ToUpperCamelCase;

const RENEW: &str = "RENEW=1 cargo test -p physlab-abi -- --ignored";

/// bindgen passes over a macro that does not fit an `i64`, but not over such an enumerator.
const WIDE_MACROS: &str = r#"#include "physlab.h"
enum : uint64_t { NO_BODY = PHYSLAB_NO_BODY };"#;

/// Rust's spelling for types and constants. Functions keep the names of their symbols.
#[derive(Debug)]
struct Spelling;

impl ParseCallbacks for Spelling {
    fn item_name(&self, item: ItemInfo) -> Option<String> {
        match item.kind {
            ItemKind::Type => Some(item.name.strip_prefix("physlab_")?.to_upper_camel_case()),
            _ => item.name.strip_prefix("PHYSLAB_").map(str::to_owned),
        }
    }

    fn enum_variant_name(
        &self,
        _: Option<&str>,
        name: &str,
        _: EnumVariantValue,
    ) -> Option<String> {
        name.strip_prefix("PHYSLAB_").map(str::to_owned)
    }

    /// bindgen does not know that a pointer has a default.
    fn add_derives(&self, _: &DeriveInfo) -> Vec<String> {
        vec!["Default".to_owned()]
    }
}

#[test]
#[ignore = "needs libclang"]
fn the_declarations_are_those_of_the_header() {
    let bindings = bindgen::builder()
        .allowlist_file(".*physlab.h")
        .header_contents("wide.h", WIDE_MACROS)
        .allowlist_file(".*wide.h")
        .parse_callbacks(Box::new(Spelling))
        .rust_target(RustTarget::stable(85, 0).unwrap())
        .rust_edition(RustEdition::Edition2024)
        .use_core()
        .disable_header_comment()
        .generate_comments(false)
        .layout_tests(false)
        .merge_extern_blocks(true)
        .generate()
        .unwrap();
    let code = bindings.to_string();
    let code = code.replace("unsafe extern \"C\" {", "function_types! {");
    let wanted = format!("//! Generated from `physlab.h` by `{RENEW}`.\n\n{code}");
    if std::env::var_os("RENEW").is_some() {
        std::fs::write("src/generated.rs", &wanted).unwrap();
    }
    let held = std::fs::read_to_string("src/generated.rs").unwrap();
    assert!(
        held.lines().eq(wanted.lines()),
        "the header has changed: run `{RENEW}`"
    );
}
