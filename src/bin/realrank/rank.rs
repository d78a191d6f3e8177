//! `realrank rank`.

use std::io::{self, BufWriter, Write};
use std::num::NonZero;

use realrank::formats::items::Format;
use realrank::formats::profile::ScoreTables;
use realrank::formats::{moses, write_best, write_best_mrs};
use realrank::job::{self, RankedItem, RankingOptions};
use realrank::rank::ItemRanker;
use realrank::{Result, Wanted};

use crate::console;
use crate::item_args::RankedItemArgs;
use crate::ranked_item::{shown_order, write_json, write_list};
use crate::ranker_args::RankerArgs;

#[derive(clap::Args)]
pub struct Args {
    /// Show only the N best candidates of each item, and estimate none of them [default: all; of a forest, 10]
    #[arg(long, value_name = "N")]
    top: Option<NonZero<usize>>,
    /// Show each string only once, with its best candidate
    #[arg(long, conflicts_with = "add_feature")]
    distinct: bool,
    /// Print one JSON object an item: id, order (best first), scores and probabilities
    #[arg(long, group = "style")]
    json: bool,
    /// Print only each item's best sentence, or an empty line
    #[arg(long, group = "style", conflicts_with = "top")]
    best: bool,
    /// Print only the MRS of each item's best parse, for a generator
    #[arg(long, group = "style", conflicts_with = "top")]
    mrs: bool,
    /// Print an n-best list in its own order, with the score as one more feature
    #[arg(long, group = "style", conflicts_with = "top")]
    add_feature: bool,
    /// With --add-feature: leave the decoder's total out of the score
    #[arg(long, requires = "add_feature")]
    without_total: bool,
    /// Print the readable list even for an n-best list, which is otherwise written reordered
    #[arg(long, group = "style")]
    list: bool,
    /// Also replace the `score` table of each profile
    #[arg(long)]
    write_scores: bool,
    #[command(flatten)]
    items: RankedItemArgs,
    #[command(flatten)]
    ranker: RankerArgs,
}

pub fn run(mut args: Args) -> Result<()> {
    if args.add_feature {
        // A decoder tunes one weight for the feature, so it must mean the same in every list.
        args.ranker.score_every_candidate();
    }
    let input = &args.items.input;
    let profiles = if args.write_scores { input.paths() } else { &[] };
    let mut tables = ScoreTables::new(profiles, input.encoding())?;
    let ranker = args.ranker.open(&args.items)?;
    let top = args.top.map(NonZero::get).or((args.best || args.mrs).then_some(1));
    let wanted = Wanted { top, distinct_strings: args.distinct };
    let options = RankingOptions { wanted, ids: &[], threads: args.items.threads };
    let (is_nbest, is_live) = (input.format() == Format::Moses, input.source().is_live());
    let present = |ranker: &ItemRanker, ranked: RankedItem| {
        let mut text = Vec::new();
        args.write(&mut text, ranker, &ranked, is_nbest)?;
        Ok((text, args.write_scores.then_some(ranked)))
    };
    let mut out = BufWriter::new(io::stdout());
    let print = |(text, ranked): (Vec<u8>, Option<RankedItem>)| {
        let printed =
            out.write_all(&text).and_then(|()| if is_live { out.flush() } else { Ok(()) });
        let Some(RankedItem { item, ranking, .. }) = ranked else { return Ok(printed?) };
        tables.add(&item, &ranking.scores)?;
        // `| head` must not keep the table from being written.
        printed.or_else(|error| {
            if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error.into()) }
        })
    };
    let ranked = console::watch(console::RANKING, |monitor| {
        job::rank(&ranker, &input.items(), options, monitor, present, print)
    });
    let flushed = out.flush();
    ranked?;
    tables.commit()?;
    Ok(flushed?)
}

impl Args {
    fn write(
        &self,
        out: &mut Vec<u8>,
        ranker: &ItemRanker,
        ranked: &RankedItem,
        is_nbest: bool,
    ) -> Result<()> {
        let RankedItem { item, ranking, .. } = ranked;
        let order = shown_order(ranked, self.distinct);
        let order = &order[..self.top.map_or(order.len(), |top| top.get().min(order.len()))];
        if self.json {
            Ok(write_json(out, ranked, order, ranker.has_neural_model())?)
        } else if self.best {
            write_best(out, item, order)
        } else if self.mrs {
            write_best_mrs(out, item, order)
        } else if self.without_total {
            moses::write_with_feature(out, item, &ranker.scores_without_base(item, ranking))
        } else if self.add_feature {
            moses::write_with_feature(out, item, &ranking.scores)
        } else if is_nbest && !self.list {
            moses::write_reordered(out, item, order)
        } else {
            Ok(write_list(out, ranked, order)?)
        }
    }
}
