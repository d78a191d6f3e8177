package realrank.checks;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.concurrent.Callable;
import realrank.RealrankException;

/** Runs the public methods of the named classes, in the folder that the script `test` prepares. */
public final class Checks {
    public static void main(String[] groups) throws ReflectiveOperationException {
        if (!Checks.class.desiredAssertionStatus()) {
            throw new IllegalStateException("run the checks with java -ea");
        }
        for (String group : groups) {
            for (Method check : Class.forName("realrank.checks." + group).getDeclaredMethods()) {
                if (Modifier.isPublic(check.getModifiers())) {
                    check.invoke(null);
                    System.out.println("ok " + check.getName());
                }
            }
        }
    }

    static <E extends Exception> E thrown(Class<E> type, Callable<?> call) {
        Object result;
        try {
            result = call.call();
        } catch (Exception exception) {
            if (!type.isInstance(exception)) {
                throw new AssertionError("expected " + type, exception);
            }
            return type.cast(exception);
        }
        throw new AssertionError("expected " + type + ", but got " + result);
    }

    static RealrankException refused(RealrankException.Kind kind, Callable<?> call) {
        RealrankException failure = thrown(RealrankException.class, call);
        assert failure.kind() == kind : failure;
        return failure;
    }

    static boolean near(double left, double right) {
        return Math.abs(left - right) < 1e-5;
    }
}
