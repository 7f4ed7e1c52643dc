package helioscope.log4j;

import java.util.function.UnaryOperator;

/** The parameters in a stretch of text. "&amp;" and "=" are encoded within a value, so none can pass for a name. */
final class QueryString implements UnaryOperator<String> {
    private final String text;
    private final int start;
    private final int end;

    QueryString(String text, int start, int end) {
        this.text = text;
        this.start = start;
        this.end = end;
    }

    /** Returns the first value, or null. Only its spaces are decoded. */
    @Override
    public String apply(String name) {
        int param = start;
        while (param < end) {
            int separator = text.indexOf('&', param);
            int paramEnd = separator < 0 ? end : Math.min(separator, end);
            int nameEnd = param + name.length();
            if (nameEnd < paramEnd && text.charAt(nameEnd) == '=' && text.startsWith(name, param)) {
                return text.substring(nameEnd + 1, paramEnd).replace('+', ' ');
            }
            param = paramEnd + 1;
        }
        return null;
    }
}
