//! Builds what browsers download (WASM, scripts, styles) and lists it for `src/assets.rs` to embed.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// A file as pages name it, such as `usher.css`, and its bytes.
type File = (String, Vec<u8>);

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("the server crate has no workspace")?;

    let mut files = stylesheets(&root.join("style"))?;
    for path in entries(&root.join("frontend/static"))? {
        files.push((file_name(&path)?, fs::read(&path)?));
    }
    // Clippy runs this script in an output folder of its own and links nothing, so it needs no WASM.
    if env::var_os("CLIPPY_ARGS").is_none() {
        let folder = compile_wasm(root, &out)?;
        files.extend(bind(&folder.join("usher_frontend.wasm"), "usher", &out)?);
        files.extend(bind(&folder.join("usher_scanner.wasm"), "scanner", &out)?);
    }

    let mut list = String::from("&[\n");
    for file in &files {
        writeln!(list, "{},", embed(file, &out)?)?;
    }
    Ok(fs::write(out.join("assets.rs"), list + "]")?)
}

/// `style/*.css` becomes `usher.css`, and each `style/NAME/*.css` becomes `NAME.css`.
fn stylesheets(style: &Path) -> Result<Vec<File>> {
    let mut sheets = vec![("usher.css".to_owned(), concatenate(style)?)];
    for folder in entries(style)?.iter().filter(|path| path.is_dir()) {
        sheets.push((file_name(folder)? + ".css", concatenate(folder)?));
    }
    Ok(sheets)
}

/// Leaves out the comments.
fn concatenate(folder: &Path) -> Result<Vec<u8>> {
    let mut sheet = String::new();
    for path in entries(folder)?.iter().filter(|path| path.extension().is_some_and(|extension| extension == "css")) {
        sheet += &fs::read_to_string(path)?;
    }
    Ok(sheet.split("/*").flat_map(|part| part.split_once("*/").map_or(part, |(_, rest)| rest).bytes()).collect())
}

/// What a folder holds, by name and without hidden files. A change to it runs this script again.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    watch(folder);
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))? {
        let path = entry?.path();
        if !file_name(&path)?.starts_with('.') {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

fn file_name(path: &Path) -> Result<String> {
    Ok(path.file_name().context("a path without a name")?.to_string_lossy().into_owned())
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

/// Runs cargo for the `frontend` and `scanner` crates and returns the folder of their modules.
fn compile_wasm(root: &Path, out: &Path) -> Result<PathBuf> {
    let libraries =
        Command::new(env::var("RUSTC")?).args(["--print", "target-libdir", "--target", WASM_TARGET]).output()?;
    ensure!(
        Path::new(String::from_utf8(libraries.stdout)?.trim()).is_dir(),
        "Usher's pages need Rust's WASM target. Run `rustup target add {WASM_TARGET}` and build again."
    );

    // The outer cargo holds the lock on its own folder, so this one gets `<target>/frontend`.
    let scripts = out.ancestors().find(|folder| folder.ends_with("build"));
    let target = scripts.and_then(|folder| folder.ancestors().nth(2)).unwrap_or(out).join("frontend");
    let status = Command::new(env::var("CARGO")?)
        .args(["build", "--locked", "--target", WASM_TARGET, "--profile", "wasm"])
        .args(["--package", "usher-frontend", "--package", "usher-scanner"])
        .arg("--target-dir")
        .arg(&target)
        .current_dir(root)
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()?;
    ensure!(status.success(), "the WASM did not compile");

    // Cargo's list of the sources that it read leaves out server-only modules, so editing those builds no WASM.
    let folder = target.join(WASM_TARGET).join("wasm");
    let rule = fs::read_to_string(folder.join("usher_frontend.d"))?;
    let (_, sources) = rule.split_once(": ").context("cargo listed no sources for the WASM")?;
    for source in sources.trim().replace("\\ ", "\0").split(' ') {
        watch(Path::new(&source.replace('\0', " ")));
    }
    for manifest in ["Cargo.toml", "Cargo.lock", "app/Cargo.toml", "domain/Cargo.toml", "frontend/Cargo.toml"] {
        watch(&root.join(manifest));
    }
    watch(&root.join("scanner"));
    Ok(folder)
}

/// Gives the module its JavaScript bindings, unless an earlier run did so for the same bytes.
fn bind(module: &Path, name: &str, out: &Path) -> Result<[File; 2]> {
    let (folder, stamp) = (out.join("bindings"), out.join(format!("{name}.digest")));
    let digest = digest(&fs::read(module)?);
    if !fs::read_to_string(&stamp).is_ok_and(|bound| bound == digest) {
        wasm_bindgen_cli_support::Bindgen::new()
            .input_path(module)
            .out_name(name)
            .web(true)?
            .remove_name_section(true)
            .remove_producers_section(true)
            .generate(&folder)?;
        fs::write(&stamp, digest)?;
    }
    Ok([
        (format!("{name}.js"), fs::read(folder.join(format!("{name}.js")))?),
        (format!("{name}.wasm"), fs::read(folder.join(format!("{name}_bg.wasm")))?),
    ])
}

fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}

/// Stores a file under a name that changes with its content, and returns the Rust expression that embeds it.
fn embed((name, bytes): &File, out: &Path) -> Result<String> {
    let (stem, extension) = name.rsplit_once('.').with_context(|| format!("{name} has no extension"))?;
    let hashed = format!("{stem}.{}.{extension}", digest(bytes));
    let [plain, gzip, brotli] = ["", ".gz", ".br"].map(|suffix| out.join(format!("{hashed}{suffix}")));
    if !plain.exists() {
        let (gzip_level, brotli_quality) = if env::var("PROFILE")? == "release" { (9, 11) } else { (1, 1) };
        let mut encoder = flate2::write::GzEncoder::new(fs::File::create(&gzip)?, flate2::Compression::new(gzip_level));
        encoder.write_all(bytes)?;
        encoder.finish()?;
        let options = brotli::enc::BrotliEncoderParams { quality: brotli_quality, ..Default::default() };
        brotli::BrotliCompress(&mut bytes.as_slice(), &mut fs::File::create(&brotli)?, &options)?;
        fs::write(&plain, bytes)?;
    }
    Ok(format!(
        "Asset {{ name: {name:?}, path: \"/assets/{hashed}\", plain: include_bytes!({plain:?}), \
         gzip: include_bytes!({gzip:?}), brotli: include_bytes!({brotli:?}) }}"
    ))
}
