use crate::common::project;

#[test]
fn header_is_what_cbindgen_writes() {
    let config = cbindgen::Config::from_file(project("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let mut generated = Vec::new();
    builder.with_src(project("src/ffi/mod.rs")).generate().unwrap().write(&mut generated);
    let path = project("include/realrank.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    let is_current = std::fs::read(&path).unwrap() == generated;
    assert!(is_current, "run UPDATE_HEADER=1 cargo test --test c_abi header");
}
