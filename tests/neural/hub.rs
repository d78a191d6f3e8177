//! Models by name, from a mock of the Hub into an empty cache.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::json;

use crate::common::{Printed, Scratch, command};
use crate::mock_hub::{COMMIT, Fault, MockHub, etag};
use crate::tiny::Tiny;

const NAME: &str = "some-one/Tiny_1.0";
const CACHED: &str = "home/hub/models--some-one--Tiny_1.0";
const WEIGHTS: &str = "model.safetensors";

struct Setup {
    scratch: Scratch,
    hub: MockHub,
}

impl Setup {
    fn serving(tiny: &Tiny) -> Self {
        let scratch = Scratch::new();
        tiny.write(scratch.path(&format!("hub/{NAME}")));
        scratch.write("item.jsonl", r#"{"candidates": [{"string": "a dog"}, {"string": "dogs"}]}"#);
        Self { hub: MockHub::serve(scratch.path("hub").into()), scratch }
    }

    /// What `rank` prints, or the message that it fails with.
    fn rank(&self, model: &str, variables: &[(&str, &str)]) -> Result<Printed, String> {
        let mut rank = command(&["rank", "--neural", model, "item.jsonl"]);
        rank.current_dir(self.scratch.path("")).env_clear();
        // Windows has no sockets without the first, and an emulator no libraries without the second.
        rank.envs(
            env::vars().filter(|(name, _)| {
                ["SYSTEMROOT", "QEMU_LD_PREFIX"].contains(&&*name.to_uppercase())
            }),
        );
        rank.env("HF_ENDPOINT", &self.hub.address).env("HF_HOME", self.scratch.path("home"));
        let output = rank.envs(variables.iter().copied()).output().unwrap();
        let [out, notes] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        if output.status.success() { Ok(Printed { out, notes }) } else { Err(notes) }
    }

    #[track_caller]
    fn assert_fails(&self, model: &str, variables: &[(&str, &str)], cause: &str) {
        let message = self.rank(model, variables).err().unwrap();
        assert!(message.contains(cause), "{message}");
    }

    #[track_caller]
    fn assert_ranks(&self, variables: &[(&str, &str)]) {
        let from_folder = self.rank(&format!("hub/{NAME}"), &[]).unwrap().out;
        assert_eq!(self.rank(NAME, variables).unwrap().out, from_folder);
    }

    fn served(&self, file: &str) -> Vec<u8> {
        fs::read(self.scratch.path(&format!("hub/{NAME}/{file}"))).unwrap()
    }

    fn cached(&self, path: &str) -> PathBuf {
        self.scratch.path(&format!("{CACHED}/{path}")).into()
    }

    fn blob(&self, file: &str) -> PathBuf {
        self.cached(&format!("blobs/{}", etag(file, &self.served(file))))
    }

    fn downloads(&self) -> Vec<String> {
        let mut requests = self.hub.requests();
        requests.retain(|request| request.starts_with("GET"));
        requests
    }
}

#[test]
fn a_model_is_downloaded_once() {
    for tiny in [Tiny::llama(), Tiny::qwen2()] {
        let setup = Setup::serving(&tiny);
        let from_folder = setup.rank(&format!("hub/{NAME}"), &[]).unwrap().out;
        assert!(setup.hub.requests().is_empty());
        assert_eq!(setup.rank(NAME, &[]).unwrap().out, from_folder);
        assert!(!setup.hub.requests().is_empty());

        let no_certificates = [("SSL_CERT_FILE", "none"), ("SSL_CERT_DIR", "none")];
        let again = setup.rank(NAME, &no_certificates).unwrap();
        assert_eq!((again.out, again.notes), (from_folder, String::new()));
        assert!(setup.hub.requests().is_empty());
    }
}

#[test]
fn only_the_missing_files_are_downloaded() {
    let setup = Setup::serving(&Tiny::qwen2());
    let shard = setup.scratch.path(&format!("hub/{NAME}/model-2.safetensors"));
    fs::rename(&shard, setup.scratch.path("aside")).unwrap();
    setup.assert_fails(NAME, &[], "model-2.safetensors");
    setup.hub.requests();

    fs::rename(setup.scratch.path("aside"), &shard).unwrap();
    setup.rank(NAME, &[]).unwrap();
    assert_eq!(setup.downloads(), ["GET model-2.safetensors"]);
}

#[test]
fn an_unsupported_models_weights_are_not_downloaded() {
    let mut tiny = Tiny::llama();
    tiny.config["model_type"] = json!("t5");
    let setup = Setup::serving(&tiny);
    setup.assert_fails(NAME, &[], "\"t5\" is not supported");
    assert_eq!(setup.hub.requests(), ["HEAD config.json", "GET config.json"]);
}

#[test]
fn a_mistyped_path_does_not_reach_the_hub() {
    let setup = Setup::serving(&Tiny::llama());
    for path in ["tiny", "./tiny", "../tiny", "hub/tiny", "no/such/tiny", "~/tiny", "/no-tiny"] {
        setup.assert_fails(path, &[], &format!("{path}: no such folder;"));
    }
    setup.assert_fails(&format!("{NAME}@../../main"), &[], "no such folder;");
    for variable in ["HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"] {
        setup.assert_fails(NAME, &[(variable, "1")], variable);
    }
    assert!(setup.hub.requests().is_empty());
}

#[test]
fn a_revision_is_downloaded_and_then_found_in_the_cache() {
    for revision in ["v1.0", "refs/pr/2", COMMIT] {
        let (setup, pinned) = (Setup::serving(&Tiny::llama()), format!("{NAME}@{revision}"));
        let downloaded = setup.rank(&pinned, &[]).unwrap().out;
        assert_eq!(setup.rank(&pinned, &[("HF_HUB_OFFLINE", "1")]).unwrap().out, downloaded);
        assert!(!setup.cached("refs/main").exists());
        setup.assert_fails(&format!("{NAME}@v2"), &[], "no such model, revision or file");
    }
}

#[test]
fn a_model_in_another_format_is_told_which_is_needed() {
    for file in [WEIGHTS, "config.json"] {
        let setup = Setup::serving(&Tiny::llama());
        fs::remove_file(setup.scratch.path(&format!("hub/{NAME}/{file}"))).unwrap();
        setup.assert_fails(NAME, &[], ".bin or GGUF files must be converted to safetensors");
    }
}

#[test]
fn the_wait_that_the_hub_asks_for_is_kept_unless_it_is_too_long() {
    let setup = Setup::serving(&Tiny::llama());
    setup.hub.spoil(WEIGHTS, vec![Fault::RetryAfter(86_400), Fault::RetryAfter(4)]);
    setup.assert_fails(NAME, &[], "a wait of 86400 seconds");
    let start = std::time::Instant::now();
    setup.rank(NAME, &[]).unwrap();
    assert!(start.elapsed().as_secs() >= 4);
}

#[test]
fn what_arrived_before_an_outage_is_kept() {
    let setup = Setup::serving(&Tiny::llama());
    setup.hub.spoil(WEIGHTS, [&[Fault::CutAfter(900)][..], &[Fault::Status(503); 9]].concat());
    setup.assert_fails(NAME, &[], "503");
    setup.hub.spoil(WEIGHTS, Vec::new());
    setup.assert_ranks(&[]);
    assert_eq!(setup.downloads().last().unwrap(), "GET model.safetensors from 900");
}

#[test]
fn a_mistyped_name_is_named() {
    let setup = Setup::serving(&Tiny::llama());
    setup.assert_fails("some-one/tinny", &[], "some-one/tinny: no such folder, and the download");
}

#[test]
fn the_cache_has_the_layout_of_the_python_client() {
    let setup = Setup::serving(&Tiny::llama());
    setup.assert_ranks(&[]);
    assert_eq!(fs::read_to_string(setup.cached("refs/main")).unwrap(), COMMIT);
    for file in ["config.json", "tokenizer.json", WEIGHTS] {
        let etag = etag(file, &setup.served(file));
        let link = setup.cached(&format!("snapshots/{COMMIT}/{file}"));
        assert_eq!(fs::read(&link).unwrap(), setup.served(file));
        if cfg!(unix) {
            assert_eq!(fs::read_link(link).unwrap(), Path::new("../../blobs").join(&etag));
        }
        assert_eq!(fs::read(setup.blob(file)).unwrap(), setup.served(file));
        assert!(
            setup.cached(&format!("../.locks/models--some-one--Tiny_1.0/{etag}.lock")).exists()
        );
    }
}

#[test]
fn variables_move_the_cache() {
    let setup = Setup::serving(&Tiny::llama());
    let home = (if cfg!(windows) { "USERPROFILE" } else { "HOME" }, &*setup.scratch.path("user"));
    for (variable, value, cache) in [
        ("HF_HUB_CACHE", "models", "models"),
        ("HF_HOME", "~/hf", "user/hf/hub"),
        ("XDG_CACHE_HOME", "caches", "caches/huggingface/hub"),
        ("HF_HUB_CACHE", "", "user/.cache/huggingface/hub"),
    ] {
        setup.rank(NAME, &[home, ("HF_HOME", ""), (variable, value)]).unwrap();
        let main = setup.scratch.path(&format!("{cache}/models--some-one--Tiny_1.0/refs/main"));
        assert!(Path::new(&main).exists(), "{variable}");
    }
}

#[test]
fn nothing_wrong_enters_the_cache() {
    let cases = [
        (WEIGHTS, Fault::Status(403), "403 Forbidden"),
        (WEIGHTS, Fault::Status(404), "404 Not Found"),
        (WEIGHTS, Fault::Status(500), "500 Internal Server Error"),
        (WEIGHTS, Fault::Status(200), "does not have the file's"),
        (WEIGHTS, Fault::ChangedByte, "has the hash"),
        (WEIGHTS, Fault::Endless, "does not have the file's"),
        (WEIGHTS, Fault::Stall, "timed out"),
        ("tokenizer.json", Fault::ChangedByte, "has the hash"),
    ];
    // Side by side, since each waits between its retries.
    std::thread::scope(|scope| {
        for (file, fault, cause) in cases {
            scope.spawn(move || {
                let setup = Setup::serving(&Tiny::llama());
                setup.hub.spoil(file, vec![fault; 100]);
                let timeout = if matches!(fault, Fault::Stall) { "1" } else { "60" };
                setup.assert_fails(NAME, &[("HF_HUB_DOWNLOAD_TIMEOUT", timeout)], cause);
                let right = [setup.served("config.json"), setup.served("tokenizer.json")];
                for blob in fs::read_dir(setup.cached("blobs")).unwrap() {
                    assert!(right.contains(&fs::read(blob.unwrap().path()).unwrap()), "{cause}");
                }
                assert!(!setup.cached(&format!("snapshots/{COMMIT}/{file}")).exists());

                setup.hub.spoil(file, Vec::new());
                setup.assert_ranks(&[]);
            });
        }
    });
}

#[test]
fn a_passing_failure_is_retried_from_where_it_stopped() {
    let setup = Setup::serving(&Tiny::llama());
    let mut faults = vec![Fault::Status(503)];
    faults.extend([Fault::CutAfter(1000); 4]);
    setup.hub.spoil(WEIGHTS, faults);
    setup.assert_ranks(&[]);
    assert_eq!(setup.downloads().last().unwrap(), "GET model.safetensors from 4000");
}

#[test]
fn what_a_killed_run_left_is_continued_if_it_is_right() {
    for (is_right, faults, last_request) in [
        (true, vec![], "GET model.safetensors from 500"),
        (true, vec![Fault::IgnoredRange], "GET model.safetensors from 500"),
        (false, vec![], "GET model.safetensors"),
    ] {
        let setup = Setup::serving(&Tiny::llama());
        let start = if is_right { setup.served(WEIGHTS)[..500].to_vec() } else { vec![7; 500] };
        fs::create_dir_all(setup.cached("blobs")).unwrap();
        fs::write(setup.blob(WEIGHTS).with_extension("realrank.incomplete"), start).unwrap();
        setup.hub.spoil(WEIGHTS, faults);
        setup.assert_ranks(&[]);
        assert_eq!(setup.downloads().last().unwrap(), last_request);
    }
}

#[test]
fn an_error_page_in_the_cache_is_replaced() {
    let setup = Setup::serving(&Tiny::qwen2());
    setup.assert_ranks(&[]);
    let files =
        ["config.json", "tokenizer.json", "model.safetensors.index.json", "model-1.safetensors"];
    for file in files {
        for page in ["<html>Forbidden</html>", r#"{"error": "Internal Error"}"#, ""] {
            fs::write(setup.blob(file), page).unwrap();
            let offline = [("HF_HUB_OFFLINE", "1")];
            setup.assert_fails(NAME, &offline, &format!("{file} is missing or damaged"));
            setup.hub.requests();
            setup.rank(NAME, &[]).unwrap();
            assert_eq!(setup.downloads(), [format!("GET {file}")]);
            assert_eq!(fs::read(setup.blob(file)).unwrap(), setup.served(file));
        }
    }
}

#[test]
fn the_token_goes_to_the_hub_alone() {
    for (variables, expected) in [
        (&[("HF_TOKEN", "hf_variable")][..], &["hub: Bearer hf_variable"][..]),
        (&[], &["hub: Bearer hf_file"]),
        (&[("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")], &[]),
    ] {
        let setup = Setup::serving(&Tiny::llama());
        setup.scratch.write("home/token", "hf_file\r\n");
        setup.assert_ranks(variables);
        assert_eq!(setup.hub.authorizations(), expected);
    }
}

#[test]
fn a_mirrors_own_etag_is_used_unless_it_is_a_path() {
    let setup = Setup::serving(&Tiny::llama());
    setup.hub.prefix_etags("../../");
    setup.assert_fails(NAME, &[], "no ETag");
    setup.hub.prefix_etags("mirror-");
    setup.assert_ranks(&[]);
}

#[test]
fn simultaneous_runs_download_each_file_once() {
    let setup = Setup::serving(&Tiny::llama());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| setup.assert_ranks(&[]));
        }
    });
    assert_eq!(setup.downloads().len(), 3);
}
