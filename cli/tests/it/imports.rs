//! Which file of a crate uses which, by following each path to the file that defines its name.
//!
//! `mod x;` and `pub use` only hand names on, and are no uses. Unit tests are left out. A method
//! counts as part of its type, wherever its `impl` stands.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Ident, Item, Lit, Meta, Token, UseTree, Visibility};

/// For a file and another that it uses, the names. Files are paths from `src`.
pub type Uses = BTreeMap<(String, String), BTreeSet<String>>;

type Names = Vec<String>;

enum Meaning {
    Item,
    Module(usize),
    Import(Names),
}

struct Binding {
    /// `*` for a glob.
    name: String,
    meaning: Meaning,
    is_private: bool,
}

#[derive(Default)]
struct Module {
    file: String,
    parent: Option<usize>,
    bindings: Vec<Binding>,
    macros: BTreeSet<String>,
    variables: BTreeSet<String>,
    paths: BTreeSet<Names>,
    calls: BTreeSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Target {
    Module(usize),
    ItemOf(usize),
}

struct Reader<'a> {
    src: &'a Path,
    modules: &'a mut Vec<Module>,
    current: usize,
    /// Where the files of the current module's children lie.
    folder: PathBuf,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let lists = attributes.iter().flat_map(|it| it.meta.require_list());
    let mut conditions = lists.filter(|list| list.path.is_ident("cfg"));
    conditions.any(|list| {
        let condition = list.tokens.to_string().replace(' ', "");
        condition == "test" || condition.starts_with("all(test,")
    })
}

/// What each `path = "…"` says, also inside a `cfg_attr`.
fn named_files(attributes: &[Attribute]) -> Vec<String> {
    let mut metas = Vec::from_iter(attributes.iter().map(|it| it.meta.clone()));
    for attribute in attributes
        .iter()
        .filter(|it| it.path().is_ident("cfg_attr"))
    {
        let inner = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated);
        metas.extend(inner.unwrap());
    }
    let mut files = Vec::new();
    for meta in metas.iter().filter(|it| it.path().is_ident("path")) {
        if let Meta::NameValue(pair) = meta
            && let Expr::Lit(value) = &pair.value
            && let Lit::Str(text) = &value.lit
        {
            files.push(text.value());
        }
    }
    files
}

impl Reader<'_> {
    fn module(&mut self) -> &mut Module {
        &mut self.modules[self.current]
    }

    fn bind(&mut self, name: impl ToString, meaning: Meaning, visibility: &Visibility) {
        self.module().bindings.push(Binding {
            name: name.to_string(),
            meaning,
            is_private: matches!(visibility, Visibility::Inherited),
        });
    }

    fn enter(&mut self, item: &syn::ItemMod, folder: PathBuf) -> Reader<'_> {
        let (child, file) = (self.modules.len(), self.module().file.clone());
        self.bind(&item.ident, Meaning::Module(child), &item.vis);
        self.modules.push(Module {
            file,
            parent: Some(self.current),
            ..Module::default()
        });
        Reader {
            src: self.src,
            modules: self.modules,
            current: child,
            folder,
        }
    }

    fn read(&mut self, file: &Path) {
        self.module().file = file.to_str().unwrap().replace('\\', "/");
        let path = self.src.join(file);
        let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        let syntax = syn::parse_file(&text).unwrap_or_else(|error| panic!("{path:?}: {error}"));
        self.visit_file(&syntax);
    }

    fn import(&mut self, mut path: Names, tree: &UseTree, visibility: &Visibility) {
        let (last, alias): (&Ident, _) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, visibility);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.import(path.clone(), tree, visibility);
                }
                return;
            }
            UseTree::Glob(_) => return self.bind("*", Meaning::Import(path), visibility),
            UseTree::Name(it) => (&it.ident, None),
            UseTree::Rename(it) => (&it.ident, Some(it.rename.to_string())),
        };
        if last != "self" {
            path.push(last.to_string());
        }
        if matches!(visibility, Visibility::Inherited) {
            self.module().paths.insert(path.clone());
        }
        let name = alias.unwrap_or_else(|| path[path.len() - 1].clone());
        self.bind(name, Meaning::Import(path), visibility);
    }

    /// A macro's tokens have no grammar, so each run of names joined by `::` counts as a path.
    fn scan(&mut self, tokens: TokenStream) {
        let (mut path, mut before) = (Names::new(), String::new());
        for token in tokens {
            match token {
                TokenTree::Punct(mark) => before.push(mark.as_char()),
                TokenTree::Ident(name) => {
                    if before != "::" {
                        self.module().paths.insert(std::mem::take(&mut path));
                    }
                    let is_member = before.ends_with('.') && !before.ends_with("..");
                    let is_argument = before.ends_with('$') && name != "crate";
                    if !is_member && !is_argument {
                        path.push(name.to_string());
                    }
                    before.clear();
                }
                TokenTree::Group(group) => self.scan(group.stream()),
                TokenTree::Literal(_) => before.push('0'),
            }
        }
        self.module().paths.insert(path);
    }

    /// Takes what a macro seems to define, such as `struct Name`, as defined where it is called.
    fn bind_generated(&mut self, tokens: TokenStream) {
        let tokens: Vec<_> = tokens.into_iter().map(|it| it.to_string()).collect();
        for pair in tokens.windows(2) {
            if ["struct", "enum", "trait", "type", "const", "static", "fn"].contains(&&*pair[0]) {
                self.bind(&pair[1], Meaning::Item, &syn::parse_quote!(pub));
            }
        }
    }
}

impl<'ast> Visit<'ast> for Reader<'_> {
    fn visit_item(&mut self, item: &'ast Item) {
        let (attributes, defined) = match item {
            Item::Const(it) => (&it.attrs, Some((&it.ident, &it.vis))),
            Item::Enum(it) => (&it.attrs, Some((&it.ident, &it.vis))),
            Item::Fn(it) => (&it.attrs, Some((&it.sig.ident, &it.vis))),
            Item::Static(it) => (&it.attrs, Some((&it.ident, &it.vis))),
            Item::Struct(it) => (&it.attrs, Some((&it.ident, &it.vis))),
            Item::Trait(it) => (&it.attrs, Some((&it.ident, &it.vis))),
            Item::Type(it) => (&it.attrs, Some((&it.ident, &it.vis))),
            Item::Union(it) => (&it.attrs, Some((&it.ident, &it.vis))),
            Item::Impl(it) => (&it.attrs, None),
            Item::Macro(it) => (&it.attrs, None),
            Item::Mod(it) => (&it.attrs, None),
            Item::Use(it) => (&it.attrs, None),
            _ => return visit::visit_item(self, item),
        };
        if is_for_tests(attributes) {
            return;
        }
        if let Some((name, visibility)) = defined {
            self.bind(name, Meaning::Item, visibility);
        }
        visit::visit_item(self, item);
    }

    fn visit_impl_item_fn(&mut self, item: &'ast syn::ImplItemFn) {
        if !is_for_tests(&item.attrs) {
            visit::visit_impl_item_fn(self, item);
        }
    }

    fn visit_item_mod(&mut self, item: &'ast syn::ItemMod) {
        let folder = self.folder.join(item.ident.to_string());
        if item.content.is_some() {
            return visit::visit_item_mod(&mut self.enter(item, folder), item);
        }
        let named = named_files(&item.attrs);
        for name in &named {
            let file = Path::new(&self.module().file).with_file_name(name);
            self.enter(item, file.with_file_name("")).read(&file);
        }
        if named.is_empty() {
            let mut file = folder.join("mod.rs");
            if !self.src.join(&file).exists() {
                file = folder.with_extension("rs");
            }
            self.enter(item, folder).read(&file);
        }
    }

    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        self.import(Names::new(), &item.tree, &item.vis);
    }

    fn visit_item_macro(&mut self, item: &'ast syn::ItemMacro) {
        if let Some(name) = &item.ident {
            self.module().macros.insert(name.to_string());
        }
        self.bind_generated(item.mac.tokens.clone());
        self.visit_macro(&item.mac);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let name = &call.path.segments.last().unwrap().ident;
        self.module().calls.insert(name.to_string());
        self.scan(call.tokens.clone());
    }

    fn visit_pat_ident(&mut self, pattern: &'ast syn::PatIdent) {
        let name = pattern.ident.to_string();
        if name.starts_with(char::is_uppercase) {
            self.module().paths.insert(vec![name]);
        } else {
            self.module().variables.insert(name);
        }
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        let names = path.segments.iter().map(|it| it.ident.to_string());
        self.module().paths.insert(names.collect());
        visit::visit_path(self, path);
    }

    fn visit_attribute(&mut self, _: &'ast Attribute) {}

    fn visit_visibility(&mut self, _: &'ast Visibility) {}
}

struct Resolver<'a> {
    modules: &'a [Module],
    /// The names that are being looked up, since globs may import each other.
    open: Vec<(usize, &'a str)>,
}

impl<'a> Resolver<'a> {
    /// There may be several: one for each `cfg`, and a module and a function of one name.
    fn resolve(&mut self, from: usize, path: &'a [String]) -> BTreeSet<Target> {
        let mut targets = BTreeSet::from([Target::Module(from)]);
        for (place, name) in path.iter().enumerate() {
            let mut next = BTreeSet::new();
            for target in targets {
                match target {
                    Target::ItemOf(_) if path[place - 1].starts_with(char::is_lowercase) => {}
                    Target::ItemOf(_) => next.extend([target]),
                    Target::Module(module) => next.extend(self.find(from, module, name)),
                }
            }
            targets = next;
        }
        targets
    }

    fn find(&mut self, from: usize, module: usize, name: &'a str) -> BTreeSet<Target> {
        let modules = self.modules;
        match name {
            "crate" => return [Target::Module(0)].into(),
            "self" => return [Target::Module(module)].into(),
            "super" => return [Target::Module(modules[module].parent.unwrap_or(0))].into(),
            _ if self.open.contains(&(module, name)) => return BTreeSet::new(),
            _ => {}
        }
        let mut outwards = std::iter::successors(Some(from), |at| modules[*at].parent);
        let is_inside = outwards.any(|at| at == module);
        let bindings = modules[module].bindings.iter();
        let visible = bindings.filter(|it| is_inside || !it.is_private);
        let mut found = BTreeSet::new();
        for binding in visible.clone().filter(|it| it.name == name) {
            match &binding.meaning {
                Meaning::Item => found.extend([Target::ItemOf(module)]),
                Meaning::Module(child) => found.extend([Target::Module(*child)]),
                Meaning::Import(_) => {}
            }
        }
        // `use step::step` starts at the module of that name.
        let children = found.clone();
        self.open.push((module, name));
        for binding in visible.clone().filter(|it| it.name == name) {
            let Meaning::Import(path) = &binding.meaning else {
                continue;
            };
            found.extend(self.resolve(module, path));
            for child in children.iter().filter(|_| path[0] == name) {
                if let Target::Module(child) = child {
                    found.extend(self.resolve(*child, &path[1..]));
                }
            }
        }
        let is_named = visible.clone().any(|it| it.name == name);
        for binding in visible.filter(|it| it.name == "*" && !is_named) {
            let Meaning::Import(path) = &binding.meaning else {
                continue;
            };
            for source in self.resolve(module, path) {
                if let Target::Module(source) = source {
                    found.extend(self.find(module, source, name));
                }
            }
        }
        self.open.pop();
        found
    }
}

/// What the files of the library in `src` use of each other.
pub fn uses(src: &Path) -> Uses {
    let mut modules = vec![Module::default()];
    let mut reader = Reader {
        src,
        modules: &mut modules,
        current: 0,
        folder: PathBuf::new(),
    };
    reader.read("lib.rs".as_ref());
    let mut resolver = Resolver {
        modules: &modules,
        open: Vec::new(),
    };
    let mut uses = Uses::new();
    for (place, module) in modules.iter().enumerate() {
        let mut note = |home: &Module, name: String| {
            if home.file != module.file {
                let files = (module.file.clone(), home.file.clone());
                uses.entry(files).or_default().insert(name);
            }
        };
        for path in &module.paths {
            if matches!(&path[..], [name] if module.variables.contains(name)) {
                continue;
            }
            for target in resolver.resolve(place, path) {
                if let Target::ItemOf(home) = target {
                    let item = path.iter().find(|it| it.starts_with(char::is_uppercase));
                    note(&modules[home], item.or(path.last()).unwrap().clone());
                }
            }
        }
        for name in module.calls.difference(&module.macros) {
            for home in modules.iter().filter(|it| it.macros.contains(name)) {
                note(home, format!("{name}!"));
            }
        }
    }
    uses
}

/// Each largest group of files that all reach each other, as the uses among them.
pub fn circles(uses: &Uses) -> Vec<Uses> {
    let reached = |start: &String| {
        let (mut seen, mut open) = (BTreeSet::new(), vec![start]);
        while let Some(file) = open.pop() {
            let used = uses.keys().filter(|(user, _)| user == file);
            open.extend(
                used.map(|(_, to)| to)
                    .filter(|to| seen.insert((*to).clone())),
            );
        }
        seen
    };
    let mut circles = BTreeMap::<_, Uses>::new();
    for (files, names) in uses {
        // The files of one circle reach the same files, and those of two circles do not.
        let reach = reached(&files.1);
        if reach.contains(&files.0) {
            let circle = circles.entry(reach).or_default();
            circle.insert(files.clone(), names.clone());
        }
    }
    circles.into_values().collect()
}

/// A line for each use.
pub fn describe(uses: &Uses) -> String {
    let lines = uses.iter().map(|((user, used), names)| {
        let names = Vec::from_iter(names.iter().cloned()).join(", ");
        format!("  {user} uses {used}: {names}\n")
    });
    lines.collect()
}
