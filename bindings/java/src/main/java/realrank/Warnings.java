package realrank;

import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;

/** Passes the library's warnings on to the {@link System.Logger} named "realrank". */
final class Warnings {
    private final List<String> messages = new ArrayList<>();

    /** Takes those that wait in a native ranker. */
    void takeFrom(long ranker) {
        long warning;
        while ((warning = Abi.realrank_ranker_next_warning(ranker)) != 0) {
            try {
                messages.add(Abi.text(Abi.realrank_warning_message(warning)));
            } finally {
                Abi.realrank_warning_free(warning);
            }
        }
    }

    /** Not during a call, where a log handler that closed the ranker would wait for itself. */
    void log() {
        for (String message : messages) {
            System.getLogger("realrank").log(Level.WARNING, message);
        }
    }
}
