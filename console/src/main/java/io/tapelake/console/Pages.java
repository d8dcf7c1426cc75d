package io.tapelake.console;

import io.javalin.http.Context;
import io.tapelake.console.api.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the web files, which hold no data. Every page's address gives the same shell. */
final class Pages {
  private static final Pattern ASSET = Pattern.compile("/assets/((?:[\\w-]+/)*[\\w-]+\\.(\\w+))");
  private static final Map<String, String> TYPES =
      Map.of("js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");
  private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/dist/";
  private static final Map<String, String> VENDOR =
      Map.of(
          "vendor/uplot.js", UPLOT + "uPlot.esm.js", "vendor/uplot.css", UPLOT + "uPlot.min.css");

  private Pages() {}

  static void serve(Context context) throws IOException {
    Matcher asset = ASSET.matcher(context.path());
    if (asset.matches() && TYPES.containsKey(asset.group(2))) {
      String resource = VENDOR.getOrDefault(asset.group(1), "web/" + asset.group(1));
      send(context, resource, Objects.requireNonNull(TYPES.get(asset.group(2))));
    } else if (context.path().matches("/(assets|v1)(/.*)?")) {
      throw notFound();
    } else {
      send(context, "web/index.html", "text/html");
    }
  }

  static Refusal notFound() {
    return Refusal.notFound("Cannot find this route: /v1/openapi.json lists those there are.");
  }

  private static void send(Context context, String resource, String type) throws IOException {
    try (InputStream in = Pages.class.getResourceAsStream(resource)) {
      if (in == null) {
        throw notFound();
      }

      byte[] bytes = in.readAllBytes();
      context
          .contentType(type + "; charset=utf-8")
          .header("Cache-Control", "no-cache")
          .header("ETag", "\"%x-%x\"".formatted(bytes.length, Arrays.hashCode(bytes)))
          .result(bytes);
    }
  }
}
