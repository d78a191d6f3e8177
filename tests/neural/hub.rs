//! Models by name, from a mock of the Hub into an empty cache.

use std::fs;

use serde_json::json;

use crate::common::{Printed, Scratch, command};
use crate::mock_hub::MockHub;
use crate::tiny::Tiny;

const NAME: &str = "some-one/Tiny_1.0";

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
        rank.current_dir(self.scratch.path("")).env_clear().envs(variables.iter().copied());
        rank.env("HF_ENDPOINT", &self.hub.address).env("HF_HOME", self.scratch.path("home"));
        let output = rank.output().unwrap();
        let [out, notes] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        if output.status.success() { Ok(Printed { out, notes }) } else { Err(notes) }
    }

    #[track_caller]
    fn assert_fails(&self, model: &str, variables: &[(&str, &str)], cause: &str) {
        let message = self.rank(model, variables).err().unwrap();
        assert!(message.contains(cause), "{message}");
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
fn a_broken_download_resumes() {
    let setup = Setup::serving(&Tiny::qwen2());
    let shard = setup.scratch.path(&format!("hub/{NAME}/model-2.safetensors"));
    fs::rename(&shard, setup.scratch.path("aside")).unwrap();
    setup.assert_fails(NAME, &[], "model-2.safetensors");
    setup.hub.requests();

    fs::rename(setup.scratch.path("aside"), &shard).unwrap();
    setup.rank(NAME, &[]).unwrap();
    let mut requests = setup.hub.requests();
    requests.retain(|request| request.starts_with("GET"));
    assert_eq!(requests, ["GET model-2.safetensors"]);
}

#[test]
fn an_unsupported_models_weights_are_not_downloaded() {
    let mut tiny = Tiny::llama();
    tiny.config["model_type"] = json!("gpt2");
    let setup = Setup::serving(&tiny);
    setup.assert_fails(NAME, &[], "\"gpt2\" is not supported");
    assert_eq!(setup.hub.requests(), ["HEAD config.json", "GET config.json"]);
}

#[test]
fn a_mistyped_path_does_not_reach_the_hub() {
    let setup = Setup::serving(&Tiny::llama());
    for path in ["tiny", "./tiny", "../tiny", "hub/tiny", "no/such/tiny", "~/tiny", "/no-tiny"] {
        setup.assert_fails(path, &[], &format!("{path}: no such folder;"));
    }
    setup.assert_fails(NAME, &[("HF_HUB_OFFLINE", "1")], "HF_HUB_OFFLINE");
    assert!(setup.hub.requests().is_empty());
}

#[test]
fn a_mistyped_name_is_named() {
    let setup = Setup::serving(&Tiny::llama());
    setup.assert_fails("some-one/tinny", &[], "some-one/tinny: no such folder, and the download");
}
