import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.apache.flume.Event;
import org.apache.flume.api.RpcClient;
import org.apache.flume.api.RpcClientFactory;

/**
 * Sends batches to a port on loopback as fast as they are acknowledged, and stops by itself, or at the first failure.
 * It prints the events a second, and the cores that it took itself. The events are made beforehand, to keep those few.
 */
public final class Load {
  private static final int BATCH_SIZE = 100;
  private static final int BATCHES_ON_EACH_CONNECTION = 20;
  private static final LongAdder ACKNOWLEDGED = new LongAdder();

  public static void main(String[] arguments) throws Exception {
    for (int connection = 0; connection < Integer.getInteger("connections"); connection++) {
      List<List<Event>> batches = batchesOf(connection);
      new Thread(() -> keepSending(batches)).start();
    }
    Thread.sleep(1000L * Integer.getInteger("warmSeconds"));

    long began = System.nanoTime();
    Duration cpuBefore = cpu();
    ACKNOWLEDGED.reset();
    Thread.sleep(1000L * Integer.getInteger("seconds"));
    long events = ACKNOWLEDGED.sum();
    double nanos = System.nanoTime() - began;
    System.out.println("result " + events * 1e9 / nanos + " " + cpu().minus(cpuBefore).toNanos() / nanos);
    System.exit(0);
  }

  private static Duration cpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private static List<List<Event>> batchesOf(int connection) {
    List<List<Event>> batches = new ArrayList<>();
    for (int first = 0; first < BATCHES_ON_EACH_CONNECTION * BATCH_SIZE; first += BATCH_SIZE) {
      List<Event> batch = new ArrayList<>();
      for (int number = first; number < first + BATCH_SIZE; number++) {
        batch.add(Clicks.event("load" + connection + "-" + number, number));
      }
      batches.add(batch);
    }
    return batches;
  }

  private static void keepSending(List<List<Event>> batches) {
    try {
      RpcClient client = RpcClientFactory.getDefaultInstance("127.0.0.1", Integer.getInteger("port"), BATCH_SIZE);
      while (true) {
        for (List<Event> batch : batches) {
          client.appendBatch(batch);
          ACKNOWLEDGED.add(batch.size());
        }
      }
    } catch (Exception failure) {
      failure.printStackTrace();
      System.exit(1);
    }
  }
}
