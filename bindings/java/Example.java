import java.util.List;
import realrank.Candidate;
import realrank.Ranked;
import realrank.Ranker;

/**
 * Ranks three realisations of one meaning, and says why the first one won.
 *
 * <pre>java -cp realrank.jar:jna.jar Example.java</pre>
 *
 * The rules and types are those of the English Resource Grammar of July 2007.
 */
public final class Example {
    public static void main(String[] arguments) {
        try (Ranker ranker = Ranker.starter()) {
            List<Candidate> candidates = generate();
            List<Ranked<Candidate>> ranking = ranker.rank(candidates);
            for (Ranked<Candidate> ranked : ranking) {
                System.out.printf("%5.1f%% %11.6f  %s%n",
                        100 * ranked.probability(), ranked.score(), ranked.candidate().string());
            }
            System.out.printf("%nWhat most separates the winner from the runner-up:%n");
            ranker.explainDifference(candidates, ranking.get(0).index(), ranking.get(1).index())
                    .features().stream()
                    .limit(3)
                    .forEach(it -> System.out.printf("%+8.3f  %s%n", it.contribution(), it.name()));
        }
    }

    private static List<Candidate> generate() {
        String barks = node("third_sg_fin_verb_orule", word("bark_v1@v_-_le", "BARKS"));
        String loudly = word("loudly_adv1@av_-_i-vp_le", "loudly");
        String loudlyStop = node("punct_period_orule", word("loudly_adv1@av_-_i-vp_le", "LOUDLY."));
        String at = word("at_temp@p_np_i-tmp_le", "at");
        String atNight = node("hcomp", at, word("night_time@n_-_pn-mealtm_le", "night"));
        String atNightStop = node("hcomp", at,
                node("punct_period_orule", word("night_time@n_-_pn-mealtm_le", "NIGHT.")));
        return List.of(
                realisation("The dog loudly barks at night.",
                        node("adjh_i", loudly, node("hadj_i_uns", barks, atNightStop))),
                realisation("The dog barks loudly at night.",
                        node("hadj_i_uns", node("hadj_i_uns", barks, loudly), atNightStop)),
                realisation("The dog barks at night loudly.",
                        node("hadj_i_uns", node("hadj_i_uns", barks, atNight), loudlyStop)));
    }

    private static Candidate realisation(String string, String verbPhrase) {
        String dog = node("sing_noun_irule", word("dog_n1@n_-_c_le", "dog"));
        String subject = node("hspec", word("the_1@d_-_the_le", "the"), dog);
        return Candidate.of(string, node("subjh", subject, verbPhrase));
    }

    private static String word(String entry, String form) {
        return node(entry, "(\"" + form + "\")");
    }

    private static String node(String name, String... daughters) {
        return "(0 " + name + " 0 -1 -1 " + String.join(" ", daughters) + ")";
    }
}
