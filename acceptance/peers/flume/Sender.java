import io.netty.handler.ssl.SslHandler;
import java.io.File;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.apache.avro.ipc.netty.NettyTransceiver;
import org.apache.avro.ipc.specific.SpecificRequestor;
import org.apache.flume.Event;
import org.apache.flume.agent.embedded.EmbeddedAgent;
import org.apache.flume.api.RpcClient;
import org.apache.flume.api.RpcClientFactory;
import org.apache.flume.event.EventBuilder;
import org.apache.flume.source.avro.AvroFlumeEvent;
import org.apache.flume.source.avro.AvroSourceProtocol;
import org.apache.flume.source.avro.Status;

/**
 * Sends batches, each again and again until it is acknowledged, and prints "acknowledged ID" for each good event.
 * Its options are system properties, which flume.go in the test kit describes. Its arguments are Flume's own settings.
 */
public final class Sender {
  private static final String HOST = "127.0.0.1";
  private static final int PORT = Integer.getInteger("port");
  private static final int BATCH_SIZE = Integer.getInteger("batchSize");
  private static final String WAY = System.getProperty("way");
  private static final File STOP_FILE = new File(System.getProperty("stopFile"));
  private static final int TIMEOUT_MILLIS = 10_000;
  private static final int RETRY_MILLIS = 100;

  private final Map<String, String> settings = new HashMap<>();
  private RpcClient client;
  private EmbeddedAgent agent;

  public static void main(String[] arguments) throws Exception {
    Sender sender = new Sender();
    for (String argument : arguments) {
      String[] setting = argument.split("=", 2);
      sender.settings.put(setting[0], setting[1]);
    }
    sender.run();
    System.exit(0);
  }

  private void run() throws Exception {
    int total = Integer.getInteger("events");
    for (int first = 0; first < total && !STOP_FILE.exists(); first += BATCH_SIZE) {
      List<Event> batch = new ArrayList<>();
      StringBuilder acknowledged = new StringBuilder();
      for (int number = first; number < Math.min(first + BATCH_SIZE, total); number++) {
        String id = System.getProperty("name") + "-" + number;
        batch.add(Clicks.event(id, number));
        acknowledged.append("acknowledged ").append(id).append('\n');
      }
      if (Boolean.getBoolean("spoil")) {
        batch.addAll(batch.size() / 2, badEvents());
      }
      sendUntilAcknowledged(batch);
      System.out.print(acknowledged);
      Thread.sleep(Integer.getInteger("pauseMillis"));
    }
    // An agent has only put the events in its channel, and sends them for as long as it runs.
    while (agent != null && !STOP_FILE.exists()) {
      Thread.sleep(RETRY_MILLIS);
    }
  }

  private static List<Event> badEvents() {
    return List.of(
        EventBuilder.withBody("a line\nof a log", StandardCharsets.UTF_8),
        EventBuilder.withBody("{\"query\":\"caf\u00e9\"}", StandardCharsets.ISO_8859_1),
        EventBuilder.withBody("{\"id\":\"late\",\"timestamp\":\"soon\"}", StandardCharsets.UTF_8),
        EventBuilder.withBody(new byte[2 << 20]));
  }

  private void sendUntilAcknowledged(List<Event> batch) throws Exception {
    while (true) {
      try {
        send(batch);
        return;
      } catch (Exception failure) {
        System.out.println("failed: " + failure);
        if (client != null) {
          client.close();
          client = null;
        }
        Thread.sleep(RETRY_MILLIS);
      }
    }
  }

  private void send(List<Event> batch) throws Exception {
    switch (WAY) {
      case "appendBatch" -> client().appendBatch(batch);
      case "append" -> {
        for (Event event : batch) {
          client().append(event);
        }
      }
      case "agent" -> agent().putAll(batch);
      case "certificate" -> sendWithCertificate(batch);
      default -> throw new AssertionError("no such way: " + WAY);
    }
  }

  private RpcClient client() {
    if (client == null) {
      Properties properties = new Properties();
      properties.put("hosts", "collector");
      properties.put("hosts.collector", HOST + ":" + PORT);
      properties.put("batch-size", Integer.toString(BATCH_SIZE + badEvents().size()));
      properties.put("connect-timeout", Integer.toString(TIMEOUT_MILLIS));
      properties.put("request-timeout", Integer.toString(TIMEOUT_MILLIS));
      properties.putAll(settings);
      client = RpcClientFactory.getInstance(properties);
    }
    return client;
  }

  private EmbeddedAgent agent() {
    if (agent == null) {
      Map<String, String> properties = new HashMap<>();
      properties.put("channel.type", "memory");
      properties.put("channel.capacity", "100000");
      properties.put("channel.transactionCapacity", "1000");
      properties.put("processor.type", "default");
      properties.put("sinks", "out");
      properties.put("out.type", "avro");
      properties.put("out.hostname", HOST);
      properties.put("out.port", Integer.toString(PORT));
      settings.forEach((name, value) -> properties.put("out." + name, value));
      agent = new EmbeddedAgent("shop");
      agent.configure(properties);
      agent.start();
    }
    return agent;
  }

  /** Flume's client has no way to show a certificate, so this is Avro's, with the JVM's key store. */
  private static void sendWithCertificate(List<Event> batch) throws Exception {
    SSLEngine engine = SSLContext.getDefault().createSSLEngine();
    engine.setUseClientMode(true);
    List<AvroFlumeEvent> events = new ArrayList<>();
    for (Event event : batch) {
      events.add(new AvroFlumeEvent(new HashMap<>(event.getHeaders()), ByteBuffer.wrap(event.getBody())));
    }
    try (NettyTransceiver transceiver = new NettyTransceiver(new InetSocketAddress(HOST, PORT), TIMEOUT_MILLIS,
        channel -> channel.pipeline().addFirst(new SslHandler(engine)))) {
      Status status = SpecificRequestor.getClient(AvroSourceProtocol.class, transceiver).appendBatch(events);
      if (status != Status.OK) {
        throw new IllegalStateException("the status is " + status);
      }
    }
  }
}
