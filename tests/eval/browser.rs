//! The pages' scripts, run in Chromium.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::common::{Scratch, json_lines, project, run};
use crate::fixtures::{Contest, run_json, write_lines};

/// Opens `page` with `script` at its end, and returns what the script passes to `finish`.
fn drive(scratch: &Scratch, page: &str, script: &str) -> Value {
    let finish =
        "const finish = (result) => document.body.replaceChildren(JSON.stringify(result));";
    let html = format!("{}<script>{finish}{script}</script>", fs::read_to_string(page).unwrap());
    let output = Command::new("chromium")
        .args(["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"])
        .arg("--virtual-time-budget=5000")
        .arg(format!("--user-data-dir={}", scratch.path("profile")))
        .arg(format!("file://{}", scratch.write("driven.html", html)))
        .output()
        .unwrap();
    let dom = String::from_utf8(output.stdout).unwrap();
    let body = dom.split_once("<body>").and_then(|(_, rest)| rest.split_once("</body>"));
    let result = body.and_then(|(body, _)| serde_json::from_str(body).ok());
    result.unwrap_or_else(|| panic!("no result: {}", String::from_utf8_lossy(&output.stderr)))
}

#[test]
#[ignore = "needs Chromium"]
fn the_report_searches_its_errors_and_draws_their_trees() {
    let scratch = Scratch::new();
    let items = project("examples/hiking.jsonl");
    // The last candidate wins each item.
    let ranked = json_lines(&fs::read_to_string(&items).unwrap()).into_iter().map(|item| {
        let count = item["candidates"].as_array().unwrap().len();
        json!({"id": item["id"], "scores": (0..count).collect::<Vec<_>>()})
    });
    let ranked = write_lines(&scratch, "ranked.jsonl", ranked);
    let page = scratch.path("report.html");
    run(&["compare", &items, "-s", &ranked, "-s", "b", "--ranked", &ranked, "--html", &page]);
    let script = r#"
        search.value = "LOUDLY dog";
        search.dispatchEvent(new Event("input"));
        const error = document.querySelector(".error:not([hidden])");
        error.addEventListener("toggle", () => finish({
          shown: document.querySelectorAll(".error:not([hidden])").length,
          gold: [...error.querySelectorAll(".gold .word")].map((it) => it.textContent).join(" "),
          marked: ["gold", "chosen"].map((side) => !!error.querySelector(`.${side} .differs`)),
          determiners: [...error.querySelectorAll(".differs")].some((it) => it.textContent == "the_1"),
        }));
        error.open = true;"#;
    let expected = json!({
        "shown": 1,
        "gold": "the dog BARKS loudly at NIGHT.",
        "marked": [true, true],
        "determiners": false,
    });
    assert_eq!(drive(&scratch, &page, script), expected);
}

#[test]
#[ignore = "needs Chromium"]
fn the_form_keeps_answers_across_a_reload_and_saves_what_score_reads() {
    let contest = Contest::new(&[[0, 1]; 3], "item");
    let [page, key] = ["form.html", "form.key.json"].map(|name| contest.scratch.path(name));
    run(&contest.args(&["judge", "prepare", "-o", &page], &[]));
    let script = r#"
        if (window.name !== "reloaded") {
          form.elements.judge.value = "Åse";
          form.elements.judge.dispatchEvent(new Event("input", { bubbles: true }));
          for (const row of form.querySelectorAll(".sentence")) {
            const isGold = row.querySelector("p").textContent.endsWith("says 0");
            row.querySelectorAll("input")[isGold ? 0 : 1].click();
          }
          window.name = "reloaded";
          location.reload();
        } else {
          HTMLAnchorElement.prototype.click = () => {};
          const RealBlob = Blob;
          window.Blob = function (parts) {
            setTimeout(() => finish(JSON.parse(parts[0])));
            return new RealBlob(parts);
          };
          form.querySelector("button").click();
        }"#;
    let answers = drive(&contest.scratch, &page, script).to_string();
    let found =
        run_json(&["judge", "score", &key, &contest.scratch.write("answers.json", answers)]);
    assert_eq!(found["judges"][0]["name"], "Åse");
    assert_eq!([0, 1].map(|at| &found["systems"][at]["first_place"]), [100.0, 0.0]);
}
