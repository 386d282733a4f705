import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.regex.Pattern;

/** URLDecoder answers for the java profile. */
class Java {
  static final String SOURCE = "OpenJDK " + System.getProperty("java.version") + " URLDecoder";
  static final Pattern MALFORMED = Pattern.compile("%(?![0-9A-Fa-f]{2})");

  static String answer(String input) {
    try {
      String output = URLDecoder.decode(input, UTF_8);
      if (MALFORMED.matcher(input).find()) {
        return "error\t\tthe profile's rule that only ASCII hex digits count; " + SOURCE + " accepts this";
      }
      return "ok\t" + HexFormat.of().formatHex(output.getBytes(UTF_8)) + "\t" + SOURCE;
    } catch (IllegalArgumentException refused) {
      return "error\t\t" + SOURCE;
    }
  }

  public static void main(String[] arguments) {
    if (Runtime.version().feature() != 17) {
      throw new IllegalStateException("the java profile is defined by Java 17");
    }
    new BufferedReader(new InputStreamReader(System.in, UTF_8))
        .lines()
        .map(request -> new String(HexFormat.of().parseHex(request.split("\t", -1)[2]), UTF_8))
        .forEach(input -> System.out.println(answer(input)));
  }
}
