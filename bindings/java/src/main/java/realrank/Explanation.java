package realrank;

import java.util.List;
import java.util.stream.LongStream;

/**
 * A score, or the gap between two, as a sum of value times weight.
 *
 * @param score what the contributions sum to, but for rounding
 * @param features largest effect first
 */
public record Explanation(double score, List<Feature> features) {

    /** One term of the sum. */
    public record Feature(String name, double value, double weight, double contribution) {}

    /** Copies a native explanation and frees it. */
    static Explanation take(long address) {
        try {
            LongStream indices = LongStream.range(0, Abi.realrank_explanation_count(address));
            List<Feature> features = indices.mapToObj(index -> feature(address, index)).toList();
            return new Explanation(Abi.realrank_explanation_score(address), features);
        } finally {
            Abi.realrank_explanation_free(address);
        }
    }

    private static Feature feature(long address, long index) {
        long[] length = new long[1];
        double[] value = new double[1];
        double[] weight = new double[1];
        double[] product = new double[1];
        long name =
                Abi.realrank_explanation_feature(address, index, length, value, weight, product);
        return new Feature(Abi.text(name, length[0]), value[0], weight[0], product[0]);
    }
}
