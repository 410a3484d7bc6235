import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.Server;
import org.apache.hadoop.metrics2.lib.DefaultMetricsSystem;

/** A real HDFS on loopback, and Hadoop's own client to read it. */
public class Hdfs {
    public static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "serve" -> serve(arguments[1], arguments[2]);
            case "copy" -> copy(arguments[1], arguments[2]);
            case "demand-kerberos" -> demandKerberos(Integer.parseInt(arguments[1]));
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    /** Runs a name node and a data node, which take up what an earlier run left in the folder. */
    static void serve(String address, String folder) throws Exception {
        DefaultMetricsSystem.setMiniClusterMode(true);
        Configuration conf = new Configuration();
        conf.set("fs.defaultFS", "hdfs://" + address);
        conf.set("hadoop.tmp.dir", folder);
        conf.set("dfs.replication", "1");
        conf.set("dfs.blocksize", "1m");
        conf.set("dfs.namenode.safemode.extension", "0");
        conf.set("dfs.datanode.hostname", "127.0.0.1");
        conf.set("dfs.namenode.http-address", "127.0.0.1:0");
        conf.set("dfs.datanode.address", "127.0.0.1:0");
        conf.set("dfs.datanode.ipc.address", "127.0.0.1:0");
        conf.set("dfs.datanode.http.address", "127.0.0.1:0");
        if (!Files.exists(java.nio.file.Path.of(folder, "dfs", "name"))) {
            NameNode.format(conf);
        }
        NameNode names = NameNode.createNameNode(new String[0], conf);
        DataNode.createDataNode(new String[0], conf);
        while (names.isInSafeMode() || names.getNamesystem().getNumLiveDataNodes() == 0) {
            Thread.sleep(100);
        }
        System.out.println("HDFS is ready");
        names.join();
    }

    /** Copies every file under a URL, hidden ones too, into a local folder. */
    static void copy(String url, String folder) throws Exception {
        URI root = URI.create(url);
        try (FileSystem hdfs = FileSystem.get(root, new Configuration())) {
            RemoteIterator<LocatedFileStatus> files = hdfs.listFiles(new Path(root), true);
            while (files.hasNext()) {
                Path file = files.next().getPath();
                var target = java.nio.file.Path.of(folder, root.relativize(file.toUri()).getPath());
                Files.createDirectories(target.getParent());
                try (var content = hdfs.open(file)) {
                    Files.copy(content, target);
                }
            }
        }
    }

    /** Runs the RPC server of a name node that takes only Kerberos. It turns others away before any KDC is asked. */
    static void demandKerberos(int port) throws Exception {
        Configuration conf = new Configuration();
        conf.set("hadoop.security.authentication", "kerberos");
        Server server = new Server("127.0.0.1", port, LongWritable.class, 1, conf) {
            @Override
            public Writable call(RPC.RpcKind kind, String protocol, Writable request, long received) {
                return request;
            }
        };
        server.start();
        System.out.println("HDFS is ready");
        server.join();
    }
}
