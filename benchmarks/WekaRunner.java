import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.core.Instances;

/** For each line "file, classifier, folds, repeats" of a list, prints the seconds taken and the accuracy. */
public class WekaRunner {
    public static void main(String[] arguments) throws Exception {
        for (String line : Files.readAllLines(Path.of(arguments[0]))) {
            String[] job = line.split("\t");
            Instances data = new Instances(Files.newBufferedReader(Path.of(job[0])));
            data.setClassIndex(data.numAttributes() - 1);
            long start = System.nanoTime();
            Evaluation evaluation = new Evaluation(data);
            for (int seed = 1; seed <= Integer.parseInt(job[3]); seed++) {
                Classifier classifier = Classifier.forName(job[1], new String[0]);
                evaluation.crossValidateModel(classifier, data, Integer.parseInt(job[2]), new Random(seed));
            }
            System.out.println((System.nanoTime() - start) / 1e9 + " " + evaluation.pctCorrect());
        }
    }
}
