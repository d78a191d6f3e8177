//! `realrank judge`: prepares a blind form for human judges, and scores their answers.

use std::path::{Path, PathBuf};

use realrank::eval::format_p_value;
use realrank::eval::judge::{Answers, FormKey, Judgement};
use realrank::files::write_file;
use realrank::{Error, Result, job};

use crate::console::{figure, note, print_table, printable, table, watch};
use crate::item_args::RankedItemArgs;
use crate::result_args::write_json;
use crate::system_args::SystemArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write a blind form of the items on which systems disagree, and its key
    Prepare(Box<Prepare>),
    /// Score the files that the judges saved from a form
    Score(Score),
}

#[derive(clap::Args)]
struct Prepare {
    /// The page to give to the judges
    #[arg(short, long, value_name = "FORM.html")]
    output: PathBuf,
    /// The key, to keep from the judges [default: FORM.key.json]
    #[arg(long, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Ask about a random sample of this many items [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    sample: Option<u32>,
    /// Fixes the shuffling, the random candidates and the sample
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    items: RankedItemArgs,
    #[command(flatten)]
    systems: SystemArgs,
}

#[derive(clap::Args)]
struct Score {
    /// The form's key
    key: PathBuf,
    /// One file per judge
    #[arg(required = true)]
    answers: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn outputs(&self) -> Vec<PathBuf> {
        match &self.action {
            Action::Prepare(args) => vec![args.output.clone(), args.key_path()],
            Action::Score(_) => Vec::new(),
        }
    }
}

impl Prepare {
    fn key_path(&self) -> PathBuf {
        self.key.clone().unwrap_or_else(|| self.output.with_extension("key.json"))
    }
}

pub fn run(args: Args) -> Result<()> {
    match args.action {
        Action::Prepare(args) => prepare(*args),
        Action::Score(args) => score(&args),
    }
}

fn prepare(args: Prepare) -> Result<()> {
    let key_path = args.key_path();
    let (options, items) = (args.systems.open(&args.items)?, args.items.input.items());
    let form =
        watch("comparing", |monitor| job::prepare_form(&options, &items, args.seed, monitor))?;
    let prepared = form.finish(args.sample.map(|sample| sample as usize))?;

    // Judges may be at work on the earlier form, and nothing else can decode their answers.
    if key_path.is_file() && !prepared.key.is_in(&key_path) {
        let error = Error::argument("this file exists, and is not the key of the new form");
        let remedy = "choose other file names, or delete it if no answers depend on it";
        return Err(error.with_remedy(remedy).in_file(key_path));
    }
    write_json(&key_path, &prepared.key)?;
    write_file(&args.output, |out| Ok(out.write_all(prepared.html.as_bytes())?))?;
    if prepared.without_reference > 0 {
        note(format!("left out {} items without a reference", prepared.without_reference));
    }
    let (count, form, key) = (prepared.key.questions(), args.output.display(), key_path.display());
    note(format!("{form} asks about {count} items; give it to the judges, and keep {key}"));
    Ok(())
}

fn score(args: &Score) -> Result<()> {
    let key = FormKey::open(&args.key)?;
    let answers = args.answers.iter().map(|path| Answers::open(path, &key));
    let judgement = Judgement::new(&key, &answers.collect::<Result<Vec<_>>>()?)?;
    if args.json {
        return write_json(Path::new("-"), &judgement);
    }
    print_table(&tables(&judgement).join("\n"))
}

fn tables(judgement: &Judgement) -> Vec<String> {
    let systems = judgement.systems.iter().map(|it| {
        let figures = [it.sum_of_ranks, it.mean_sum, it.mean_rank, it.first_place];
        format!("{}\t{}", printable(&it.name), figures.map(|it| figure(Some(&it))).join("\t"))
    });
    let pairs = judgement.pairs.iter().map(|it| {
        let [system, against] = [&it.second, &it.first].map(|name| printable(name));
        let p = format_p_value(it.sign_test);
        format!("{system}\t{against}\t{}\t{}\t{p}", it.second_better, it.first_better)
    });
    let judges = judgement.judges.iter().map(|it| {
        let rhos = [it.item_rho, it.system_rho].map(|rho| figure(rho.as_ref()));
        format!("{}\t{}", printable(&it.name), rhos.join("\t"))
    });
    let mut tables = vec![
        format!("items: {}; judges: {}\n", judgement.items, judgement.judges.len()),
        table("system\tsum of ranks\tmean sum\tmean rank\tfirst place (%)".to_owned(), systems),
        table("system\tagainst\titems better\titems worse\tsign test".to_owned(), pairs),
    ];
    if let Some(agreement) = &judgement.agreement {
        tables.push(table("judge\tρ over items\tρ over systems".to_owned(), judges));
        tables.push(format!(
            "agreement on first place: {:.1}% of items for two judges, {:.1}% for all\n",
            agreement.pairwise, agreement.unanimous
        ));
    }
    tables
}
