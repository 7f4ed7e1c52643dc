package helioscope.log4j;

import java.util.Arrays;

/**
 * Writes JSON straight to UTF-8 bytes.
 *
 * <p>It is not Jackson, because of the jar and not because of speed. For a request line of 400 bytes on JDK 21, jackson-core 2.18
 * took 0.9 microseconds against 1.3 here, and both allocated 1.2 KB. But jackson-core is 598 KB before minimising, beside the 741 KB
 * of this whole jar. It would also have to be relocated: this jar is on Jetty's class path, where it cannot see the Jackson in
 * Solr's web application, and must not offer another version of it. And only the escaping would go: the logging thread writes an
 * event's members without braces, and the spooler splices them in as bytes, which Jackson's generator has no structure for.
 */
final class JsonBuffer {
    private static final int LONGEST_CHAR_BYTES = 6;
    private static final int REPLACEMENT_CHARACTER = 0xFFFD;

    private byte[] bytes;
    private int size;

    JsonBuffer(int capacity) {
        bytes = new byte[capacity];
    }

    int size() {
        return size;
    }

    void clear() {
        size = 0;
    }

    /** Appends ASCII text that needs no escaping. */
    JsonBuffer raw(String ascii) {
        reserve(ascii.length());
        for (int i = 0; i < ascii.length(); i++) {
            put(ascii.charAt(i));
        }
        return this;
    }

    JsonBuffer raw(byte[] json) {
        reserve(json.length);
        System.arraycopy(json, 0, bytes, size, json.length);
        size += json.length;
        return this;
    }

    /** Appends a number that is not negative, padded with zeros to {@code width} digits. */
    JsonBuffer digits(long value, int width) {
        int length = 1;
        for (long rest = value / 10; rest > 0; rest /= 10) {
            length++;
        }
        length = Math.max(length, width);
        reserve(length);
        long rest = value;
        for (int i = size + length - 1; i >= size; i--) {
            bytes[i] = (byte) ('0' + rest % 10);
            rest /= 10;
        }
        size += length;
        return this;
    }

    /** Appends {@code ,"key":"value"}, or nothing for an empty value. */
    JsonBuffer member(String key, String value) {
        if (value != null && !value.isEmpty()) {
            raw(",\"").escape(key).raw("\":\"").escape(value).raw("\"");
        }
        return this;
    }

    byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    byte[] gzip() {
        return Gzip.pack(bytes, size);
    }

    private JsonBuffer escape(String text) {
        int length = text.length();
        reserve(length);
        int i = 0;
        while (i < length) {
            char c = text.charAt(i);
            if (c >= ' ' && c < 0x80 && c != '"' && c != '\\') {
                put(c);
                i++;
            } else {
                reserve(LONGEST_CHAR_BYTES + length - i);
                int codePoint = text.codePointAt(i);
                putSpecial(codePoint);
                i += Character.charCount(codePoint);
            }
        }
        return this;
    }

    private void putSpecial(int codePoint) {
        if (codePoint == '"' || codePoint == '\\') {
            put('\\');
            put(codePoint);
        } else if (codePoint == '\n') {
            raw("\\n");
        } else if (codePoint == '\t') {
            raw("\\t");
        } else if (codePoint < ' ') {
            raw("\\u00");
            put(Character.forDigit(codePoint >> 4, 16));
            put(Character.forDigit(codePoint & 0xF, 16));
        } else if (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE) {
            putUtf8(REPLACEMENT_CHARACTER);
        } else {
            putUtf8(codePoint);
        }
    }

    private void putUtf8(int codePoint) {
        if (codePoint < 0x800) {
            put(0xC0 | codePoint >> 6);
        } else if (codePoint < 0x10000) {
            put(0xE0 | codePoint >> 12);
            put(0x80 | codePoint >> 6 & 0x3F);
        } else {
            put(0xF0 | codePoint >> 18);
            put(0x80 | codePoint >> 12 & 0x3F);
            put(0x80 | codePoint >> 6 & 0x3F);
        }
        put(0x80 | codePoint & 0x3F);
    }

    private void put(int value) {
        bytes[size++] = (byte) value;
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length * 2));
        }
    }
}
